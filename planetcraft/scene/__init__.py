"""Decides what is in view and gets it built."""
