"""A frozen view and finished meshes in, pixels out."""
