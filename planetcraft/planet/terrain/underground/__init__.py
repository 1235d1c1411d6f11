"""Ores, caves, what grows in them, and the cavern round the core."""
