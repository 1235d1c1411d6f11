"""Paints the HUD and other screens as panels for the renderer to lay over the picture."""
