"""Meets the machine: the command line, the window, input, the clock and threads."""
