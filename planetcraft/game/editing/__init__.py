"""Changes to blocks, large and small, and the history of each builder."""
