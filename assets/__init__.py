"""Blocks, tiles and terrain recipes, installed as `planetcraft.assets`."""
