"""Decides what is in view and gets it built, on whatever executor it is handed."""
