"""Tries the game on other systems and drivers. `scripts/platforms` runs it."""
