"""Turns typed lines into commands, and answers questions from the state of the game."""
