"""Marking a selection, and stretching it."""

from planetcraft.content.sides import BOTTOM, SIDE_STEPS, TOP
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.players.player import Player
from planetcraft.game.state import Selection
from planetcraft.limits import FLAT_REACH
from planetcraft.planet.box import Box, box_between, cell_beyond, check_fit, describe_extent
from planetcraft.planet.lattice import LAYERS, Cell, ground_from_grid
from planetcraft.planet.places import east_and_north

# Quarter turns anticlockwise, from ahead or from north.
_RELATIVE = {"forward": 0, "left": 1, "back": 2, "right": 3}
_COMPASS = {"north": 0, "west": 1, "south": 2, "east": 3}


def carry_out(player: Player, command: c.SelectionCommand) -> str:
    match command:
        case c.MarkCorner(progress):
            corners = player.selection.corners
            marked = (*corners, aim.corner(player, progress)) if len(corners) < 2 else ()
            player.selection = Selection(marked)
            return ""
        case c.StretchSelection(way, count):
            box = _stretched(
                aim.selected(player), side_of(player, player.selection.corners[0], way), count
            )
            select(player, box)
            return f"Selected {describe_extent(box.extent)}"
        case c.ClearSelection():
            player.selection = player.selection._replace(corners=())
            return "Dropped the selection"


def side_of(player: Player, cell: Cell, way: c.Way) -> int:
    """The side of a cell that lies that way."""
    if way in ("up", "down"):
        return TOP if way == "up" else BOTTOM
    lattice = player.body.lattice
    north = east_and_north(lattice, ground_from_grid(lattice, *cell[:3]))[1]
    ahead = aim.side_toward(lattice, cell, north if way in _COMPASS else player.collider.forward)
    return (ahead + (_RELATIVE | _COMPASS)[way]) % 4


def starts_low(player: Player) -> tuple[bool, ...]:
    """For each axis, whether the first corner is at the low end of the selection."""
    low, first = aim.selected(player).corner, player.selection.corners[0]
    return tuple(a == b for a, b in zip(low[1:], first[1:], strict=True))


def select(player: Player, box: Box) -> None:
    """In place of the selection, with the first corner at the same ends."""
    player.selection = Selection(corners_for(player, box))


def corners_for(player: Player, box: Box) -> tuple[Cell, Cell]:
    lattice, lows = player.body.lattice, starts_low(player)
    check_fit(lattice, box, "the selection")
    first, second = (
        cell_beyond(
            lattice,
            box.moved(
                [
                    (side - 1) * (low == is_second)
                    for side, low in zip(box.extent, lows, strict=True)
                ]
            ).corner,
        )
        for is_second in (False, True)
    )
    if max(map(abs, (*first, *second))) >= FLAT_REACH:
        raise PlanetcraftError("the selection would pass the end of the world")
    if sorted(box_between(lattice, first, second).extent) != sorted(box.extent):
        raise PlanetcraftError("a selection reaches at most half way round the planet")
    return first, second


def _stretched(box: Box, side: int, count: int) -> Box:
    """No thinner than one cell, and within the layers."""
    step, (along_i, along_j, height) = SIDE_STEPS[side], box.extent
    room = {TOP: LAYERS - box.corner.layer - height, BOTTOM: box.corner.layer}.get(side, count)
    count = max(min(count, room), 1 - box.extent[list(map(abs, step)).index(1)])
    extent = (
        along_i + abs(step[0]) * count,
        along_j + abs(step[1]) * count,
        height + abs(step[2]) * count,
    )
    return Box(box.moved([min(it, 0) * count for it in step]).corner, extent)
