"""The public face of the game, for scripts. docs/scripting.md is its manual."""

from planetcraft.api.player import Player
from planetcraft.api.world import Animal, Pasted, Recipe, World
from planetcraft.game.controls import Controls
from planetcraft.physics.ray import Hit
from planetcraft.planet.lattice import Cell

__all__ = ["Animal", "Cell", "Controls", "Hit", "Pasted", "Player", "Recipe", "World"]
