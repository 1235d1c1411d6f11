"""The city of `v1`, which covers a whole biome."""
