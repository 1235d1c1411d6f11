"""Holds and changes blocks and their light."""
