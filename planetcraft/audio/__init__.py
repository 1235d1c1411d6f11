"""Decides what is heard, and mixes it. `app/speaker.py` hands the result to the machine."""
