"""Trees and plants: their shapes, and where they grow."""
