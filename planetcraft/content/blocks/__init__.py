"""Blocks: their entries and shapes, and the tables that are made of those."""
