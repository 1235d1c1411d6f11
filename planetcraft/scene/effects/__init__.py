"""What is only for show: flame, smoke, beams, and things in flight."""
