"""Turns the files in `assets/` into checked tables."""
