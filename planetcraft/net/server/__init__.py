"""Shares a running world. `server.py` is its part of a tick."""
