"""Moves bodies and rays through blocks."""
