"""Which recipes, goals and loot a world has."""

from planetcraft.content.survival.catalog import Goal
from planetcraft.content.survival.crafting import CraftingRecipe, Worlds
from planetcraft.game.constants import PLANET
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import is_round

# A smaller planet may lack a biome, and on a larger one it may be hours away.
_WALKED_SIZES = range(512, 2048 + 1)


def is_in_reach(game: GameState, place: str) -> bool:
    """Whether any survivor can count on getting to that biome, or to the core."""
    terrain = game.bodies[PLANET].chunks.terrain
    if place == "core":
        return bool(terrain.recipe.core)
    is_walked = terrain.lattice.size in _WALKED_SIZES and not terrain.elevations.size
    return is_walked and any(biome.name == place for biome in terrain.recipe.biomes)


def applies(game: GameState, worlds: Worlds = "all", without: str = "") -> bool:
    shape = "round" if is_round(game.bodies[PLANET].lattice) else "flat"
    return worlds in ("all", shape) and not (without and is_in_reach(game, without))


def recipes_of(game: GameState) -> list[CraftingRecipe]:
    recipes = game.registry.survival.book.recipes
    return [it for it in recipes if applies(game, it.worlds, it.without)]


def goals_of(game: GameState) -> list[Goal]:
    return [it for it in game.registry.survival.goals if applies(game, it.worlds)]


def current_goal(game: GameState, player: PlayerState) -> Goal | None:
    """None once the last is met, whatever was skipped on the way."""
    goals = goals_of(game)
    if goals[-1].name in player.goals_met:
        return None
    return next(it for it in goals if it.name not in player.goals_met)


def is_replaced(game: GameState, goal: Goal) -> bool:
    """Then its text is `instead`, and there is no place to point to."""
    return bool(goal.instead) and not is_in_reach(game, goal.place)
