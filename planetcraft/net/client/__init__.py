"""Plays in another's world. `session.py` is the way in."""
