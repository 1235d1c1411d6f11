"""Playing together, as a player sees it. `net` is imported only once they ask for that."""
