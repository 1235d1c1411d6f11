"""Shortcuts that pay only on a software renderer. The device profile turns them on."""
