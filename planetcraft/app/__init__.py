"""Meets the machine: command line, window, input, main loop and worker threads."""
