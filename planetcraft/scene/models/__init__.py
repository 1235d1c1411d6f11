"""Models made of boxes: parts, items, drops and players."""
