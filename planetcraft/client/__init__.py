"""One player's game: the frame loop, input into commands, and the screens."""
