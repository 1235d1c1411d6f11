"""Paints every tile in `assets/tiles/`. Run it with `python -m scripts.tiles`."""
