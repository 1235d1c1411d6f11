"""Everything that moves and is not a player."""
