"""Notes the goals that a survivor meets, and the ending."""

from planetcraft.content.survival.catalog import Deed
from planetcraft.game.constants import MOON, PLANET
from planetcraft.game.game import Game
from planetcraft.game.items.crafting import carried_of
from planetcraft.game.items.scope import goals_of
from planetcraft.game.items.stacks import counts_in
from planetcraft.game.players.player import Player
from planetcraft.game.space import transform
from planetcraft.game.survival.reports import report, tell
from planetcraft.game.survivor import Place
from planetcraft.planet.lattice import SEA_LEVEL, Cell, center_of
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.vectors import dot, unit

BEACON = "beacon"
_PEAKS, _PEAK_HEIGHT = "mountains", 24
# The sine of the least height of the planet in the moon's sky.
_PLANET_IN_SKY = 0.1


def review(game: Game, player: Player, deed: Deed | None = None) -> None:
    counts, needs = counts_in(player.slots), game.registry.survival.goal_needs
    for goal in goals_of(game):
        is_open = goal.name not in player.goals_met and goal.deed in (None, deed)
        if is_open and all(carried_of(counts, it) >= it.amount for it in needs[goal.name]):
            player.goals_met.add(goal.name)
            report(game, player, "goal", goal.name)
    for goal in reversed(goals_of(game)):
        if player.goals_met.intersection(goal.until):
            player.goals_met.add(goal.name)


def light_beacon(game: Game, player: Player, cell: Cell) -> None:
    """Anywhere else it is only a lamp, and can be taken up again."""
    if fault := _fault(game, player, cell):
        tell(game, player, f"The beacon stays dim. {fault}")
        return
    game.beacons.append(Place(player.body.name, cell))
    if goals_of(game)[-1].name not in player.goals_met:
        report(game, player, "ending", at=center_of(player.body.lattice, cell))
    review(game, player, "beacon")


def _fault(game: Game, player: Player, cell: Cell) -> str:
    body, terrain = player.body, player.body.chunks.terrain
    if body.chunks.blocks.table.opaque[body.chunks.column_states(cell)[cell.layer + 1 :]].any():
        return "It needs open sky"
    if game.orbit:
        if body.name != MOON:
            return "It belongs on the moon"
        planet, here = transform(game, MOON, PLANET).origin, center_of(body.lattice, cell)
        return "" if dot(unit(planet), unit(here)) > _PLANET_IN_SKY else "Home must be in its sky"
    land, biomes = terrain.survey(Patch(*cell[:3], 1, 1)), [it.name for it in terrain.recipe.biomes]
    is_peak = biomes[land.biome[0, 0]] == _PEAKS and land.height[0, 0] >= SEA_LEVEL + _PEAK_HEIGHT
    return "" if is_peak or _PEAKS not in biomes else "It belongs high on a mountain"
