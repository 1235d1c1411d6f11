"""What a player is pointing at. The rules and the picture both ask here, so they always agree."""

from planetcraft.content.sides import SIDE_STEPS, WALLS
from planetcraft.errors import PlanetcraftError
from planetcraft.game.pose import Gaze
from planetcraft.game.state import PlayerState
from planetcraft.physics.ray import Hit, cast_ray
from planetcraft.planet.box import Box, box_between, check_fit
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    Lattice,
    cell_from_position,
    ground_from_grid,
    layer_from_position,
    scale_at,
    up_at,
)
from planetcraft.planet.vectors import Vector, advanced, dot, pitched, subtract, unit
from planetcraft.world.reader import ChunkReader

# In layers: of the hand, and of the editing tools.
REACH, LONG_REACH = 5.5, 64
# Where a model hangs when there is only sky behind it.
_IN_THE_AIR = 12


def target(player: PlayerState, progress: float = 1.0, wades: bool = True) -> Hit | None:
    """The block within reach of the hand. Liquids are passed through if it `wades`."""
    return _cast(player.body.chunks, player.gaze(progress), REACH, wades)


def corner(player: PlayerState, progress: float = 1.0) -> Cell:
    """The block that a selection would take as a corner. With only sky ahead, the eye's cell."""
    return _aimed(player.body.chunks, player.gaze(progress), 0, wades=True)[0]


def selection_box(player: PlayerState, progress: float = 1.0) -> Box | None:
    """With one corner marked, it reaches to where the player aims."""
    if not (corners := player.selection.corners):
        return None
    second = corners[1] if corners[1:] else corner(player, progress)
    return box_between(player.body.lattice, corners[0], second)


def selected(player: PlayerState) -> Box:
    """A whole selection that fits the world, or else an error that says why not."""
    if len(player.selection.corners) < 2:
        raise PlanetcraftError(
            "select two corners first: aim at each and press the key for that, usually C"
        )
    box = box_between(player.body.lattice, *player.selection.corners)
    check_fit(player.body.lattice, box, "the selection")
    return box


def model_box(player: PlayerState, progress: float = 1.0) -> Box | None:
    """Where the held model would go."""
    if not (player.selection.holds_model and player.clipboard):
        return None
    chunks, gaze, extent = player.body.chunks, player.gaze(progress), player.clipboard.volume.extent
    # From above the water, a model floats on it.
    wades = chunks.blocks.table.liquid[chunks.block(cell_from_position(chunks.lattice, gaze.eye))]
    cell = _aimed(chunks, gaze, _IN_THE_AIR, bool(wades))[1]
    # Its near side is where the player aims, so that it does not bury them.
    di, dj, _ = SIDE_STEPS[side_toward(chunks.lattice, cell, gaze.forward)]
    i, j = cell.i - (extent[0] - 1) * (1 - di) // 2, cell.j - (extent[1] - 1) * (1 - dj) // 2
    layer = cell.layer + player.selection.lift
    height = min(extent[2], max(LAYERS - layer, player.clipboard.filled))
    return Box(Cell(cell.face, i, j, layer), (*extent[:2], height))


def point_hit(player: PlayerState, hit: Hit, progress: float = 1.0) -> Vector:
    gaze = player.gaze(progress)
    return advanced(gaze.eye, _ray(player.body.lattice, gaze)[0], hit.distance)


def side_toward(lattice: Lattice, cell: Cell, direction: Vector) -> int:
    """The wall of a cell that lies most nearly that way."""
    here = ground_from_grid(lattice, *cell[:3])

    def alignment(side: int) -> float:
        di, dj, _ = SIDE_STEPS[side]
        there = ground_from_grid(lattice, cell.face, cell.i + 0.5 * di, cell.j + 0.5 * dj)
        return dot(unit(subtract(there, here)), direction)

    return max(range(WALLS), key=alignment)


def in_layers(cell: Cell) -> Cell:
    return cell._replace(layer=min(max(cell.layer, 0), LAYERS - 1))


def _ray(lattice: Lattice, gaze: Gaze) -> tuple[Vector, float]:
    """Its direction, and the metres in a layer where it starts."""
    layer = min(layer_from_position(lattice, gaze.eye), LAYERS)
    return pitched(gaze.forward, up_at(lattice, gaze.eye), gaze.pitch), scale_at(lattice, layer)


def _cast(chunks: ChunkReader, gaze: Gaze, reach: float, wades: bool = True) -> Hit | None:
    if layer_from_position(chunks.lattice, gaze.eye) >= LAYERS + reach:
        return None
    direction, scale = _ray(chunks.lattice, gaze)
    return cast_ray(chunks, gaze.eye, direction, reach * scale, wades)


def _aimed(chunks: ChunkReader, gaze: Gaze, otherwise: float, wades: bool) -> tuple[Cell, Cell]:
    """The block in the crosshair and the free cell before it, else the cell that far ahead."""
    if not (hit := _cast(chunks, gaze, LONG_REACH, wades)):
        direction, scale = _ray(chunks.lattice, gaze)
        cell = cell_from_position(chunks.lattice, advanced(gaze.eye, direction, otherwise * scale))
        return in_layers(cell), in_layers(cell)
    block = chunks.blocks.entries[chunks.block(hit.cell)]
    if block.replaceable and block.shape != "liquid":
        return in_layers(hit.cell._replace(layer=hit.cell.layer - 1)), hit.cell
    return in_layers(hit.cell), in_layers(hit.before)
