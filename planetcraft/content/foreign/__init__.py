"""Other games' names for blocks, states and textures, from `assets/foreign/`."""
