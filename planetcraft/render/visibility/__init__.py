"""Finds which chunks and far tiles can be seen."""
