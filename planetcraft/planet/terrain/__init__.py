"""Seed and chunk in, blocks out, one file per stage."""
