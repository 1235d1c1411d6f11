"""The weather at any place and time. It follows from the seed and the clock, and has no state."""
