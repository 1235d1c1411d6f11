"""A frozen view and finished meshes in, pixels out. `renderer.py` lists the passes."""
