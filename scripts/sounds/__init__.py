"""Synthesises every sound in `assets/sounds/`. Run it with `python -m scripts.sounds`."""
