"""GLSL sources, installed as `planetcraft.shaders`."""
