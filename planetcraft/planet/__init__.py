"""The shape of the world and the terrain on it."""
