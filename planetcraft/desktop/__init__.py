"""The window, the gamepad and the sound device."""
