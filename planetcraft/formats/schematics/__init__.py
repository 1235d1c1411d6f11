"""Minecraft's schematics. All list their cells by y, then z, then x, with y up and z south."""
