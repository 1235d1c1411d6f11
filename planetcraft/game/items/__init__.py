"""Inventories, containers and crafting, as both the rules and the screens work them out."""
