"""How the bodies of a game lie to one another, as of its last tick."""

from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.state import BodyState, GameState, PlayerState
from planetcraft.planet.atmosphere import edge_of_space
from planetcraft.planet.lattice import is_round
from planetcraft.planet.transform import IDENTITY, Transform
from planetcraft.planet.vectors import length


def transform(game: GameState, target: str, source: str, ticks_ago: int = 0) -> Transform:
    if target == source:
        return IDENTITY
    assert game.orbit
    seconds = (game.ticks - ticks_ago) * TICK
    return (game.orbit.moon_from_planet if target == MOON else game.orbit.planet_from_moon)(seconds)


def companion_of(game: GameState, body: str) -> BodyState | None:
    """The other body in this one's sky."""
    return game.bodies[PLANET if body == MOON else MOON] if game.orbit else None


def is_in_space(player: PlayerState) -> bool:
    lattice = player.body.lattice
    return is_round(lattice) and length(player.position) > edge_of_space(lattice)
