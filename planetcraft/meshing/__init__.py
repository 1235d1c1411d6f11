"""Turns padded chunks, and surveys of far land, into packed quads."""
