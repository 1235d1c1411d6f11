"""One module for each pass of a frame."""
