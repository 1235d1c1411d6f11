"""Decides what is heard, and mixes it. `desktop/audio_device.py` plays the result."""
