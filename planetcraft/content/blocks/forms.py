"""A form is the geometry of one state among certain neighbours: quads to draw and boxes to hit."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from planetcraft.content.sides import BOTTOM, CORNERS, FINE, OPPOSITE, SIDE_STEPS, TOP, WALLS

Point = tuple[int, int, int]
Bounds = tuple[int, int, int, int, int, int]
"""The lowest corner of a box and then the highest, in sixteenths."""
WHOLE_CELL = 0, 0, 0, FINE, FINE, FINE
SHEET = 6
"""The side of a quad that is not a face of a box."""
LOWER, UPPER, BOTH = 1, 2, 3
"""Halves of a side. A floor or a ceiling has both or neither."""

_AXES = (0, 1, 0, 1, 2, 2)
_CORNERS: list[list[Point]] = CORNERS.tolist()
_WHOLE_FACE = (1 << FINE * FINE) - 1


class Quad(NamedTuple):
    corners: tuple[Point, ...]  # in the order of CORNERS
    side: int
    skin: str  # one of the block's own tiles, or a tile's name
    glows: bool = True
    shuffle: int = 0  # bit 0 mirrors the tile, and the next two turn it

    @property
    def bounds(self) -> Bounds:
        return _bounds_of(self.corners)

    @property
    def area(self) -> int:
        return _footprint(self.bounds, self.side).bit_count() if self.side != SHEET else 0

    @property
    def halves(self) -> int:
        """Those of the cell's side that it lies on. It is hidden if a neighbour covers them."""
        bounds = self.bounds
        if self.side == SHEET or not _touches(bounds, self.side):
            return 0
        if self.side >= WALLS:
            return BOTH
        return LOWER * (bounds[2] < FINE // 2) | UPPER * (bounds[5] > FINE // 2)

    def texture_corners(self) -> list[int]:
        return [(corner + (self.shuffle >> 1) & 3) ^ self.shuffle & 1 for corner in range(4)]

    def texels(self) -> list[tuple[float, float]]:
        """From the tile's top left. The twin of `vertex_texel` in `vertex.glsl`."""
        found = []
        for (i, j, up), corner in zip(self.corners, self.texture_corners(), strict=True):
            across, rise = (j, -i, -j, i, -i, i, 0)[self.side], (*[up] * WALLS, j, j, 0)[self.side]
            u, v = across % FINE / FINE or (corner in (1, 2)), rise % FINE / FINE or (corner > 1)
            found.append((float(u), 1.0 - v))
        return found


class Form(NamedTuple):
    quads: tuple[Quad, ...]
    solid: tuple[Bounds, ...]
    aimed: tuple[Bounds, ...]
    drawn: tuple[Bounds, ...]

    def covered(self) -> int:
        """Two bits for each side: the halves of it that the drawn boxes fill."""
        found = 0
        for side in range(6):
            filled = 0
            for box in self.drawn:
                filled |= _footprint(box, side) if _touches(box, side) else 0
            lower = _footprint((0, 0, 0, FINE, FINE, FINE // 2), side)
            upper = _WHOLE_FACE ^ lower if side < WALLS else lower
            found |= (LOWER * (not lower & ~filled) | UPPER * (not upper & ~filled)) << 2 * side
        return found

    def firm(self) -> int:
        """A bit for each side whose middle is solid, so that something can be fixed to it."""
        middle = (7, 7, 7, 9, 9, 9)
        return sum(
            1 << side
            for side in range(6)
            if any(
                _touches(it, side) and _footprint(it, side) & _footprint(middle, side)
                for it in self.solid
            )
        )

    def volume(self) -> float:
        return sum((d - a) * (e - b) * (f - c) for a, b, c, d, e, f in self.drawn) / FINE**3

    def turned(self, turns: int, tips: int = 0) -> "Form":
        """Tipped so that +i rises by quarter turns, and then turned anticlockwise from above."""
        if not (turns % 4 or tips % 4):
            return self
        boxes = (tuple(turned_box(it, turns, tips) for it in its) for its in self[1:])
        return Form(tuple(_turned_quad(it, turns, tips) for it in self.quads), *boxes)


def face_of(box: Bounds, side: int) -> tuple[Point, ...]:
    return tuple((box[3 * i], box[3 * j + 1], box[3 * up + 2]) for i, j, up in _CORNERS[side])


def shows_face(box: Bounds, side: int, others: Sequence[Bounds]) -> bool:
    """Unless it has no area, or other boxes lie against all of it."""
    axis, left = _AXES[side], _footprint(box, side)
    beyond = box[axis + 3] + 0.5 if sum(SIDE_STEPS[side]) > 0 else box[axis] - 0.5
    for other in others:
        if other[axis] < beyond < other[axis + 3]:
            left &= ~_footprint(other, side)
    return left != 0


@cache
def turned_box(box: Bounds, turns: int, tips: int = 0) -> Bounds:
    return _bounds_of(tuple(_turned_point(it, turns, tips) for it in (box[:3], box[3:])))


def _turned_point(point: Point, turns: int, tips: int) -> Point:
    i, j, up = point
    for _ in range(tips % 4):
        i, up = FINE - up, i
    for _ in range(turns % 4):
        i, j = FINE - j, i
    return i, j, up


@cache
def _turned_quad(quad: Quad, turns: int, tips: int) -> Quad:
    corners = tuple(_turned_point(it, turns, tips) for it in quad.corners)
    if quad.side == SHEET:
        return quad._replace(corners=corners)
    side = quad.side
    for _ in range(tips % 4):
        side = {0: TOP, TOP: OPPOSITE[0], OPPOSITE[0]: BOTTOM, BOTTOM: 0}.get(side, side)
    side = (side + turns) % WALLS if side < WALLS else side
    ordered = face_of(_bounds_of(corners), side)
    # Only a whole tile can turn with its face. A part of one is always the part that it lies over.
    turn = corners.index(ordered[0]) + (quad.shuffle >> 1) & 3
    shuffle = (turn << 1 | quad.shuffle & 1) * (quad.area == FINE * FINE)
    return quad._replace(corners=ordered, side=side, shuffle=shuffle)


@cache
def _bounds_of(points: tuple[Point, ...]) -> Bounds:
    i, j, up = zip(*points, strict=True)
    return min(i), min(j), min(up), max(i), max(j), max(up)


def _touches(box: Bounds, side: int) -> bool:
    axis = _AXES[side]
    return box[axis + 3] >= FINE if sum(SIDE_STEPS[side]) > 0 else box[axis] <= 0


@cache
def _footprint(box: Bounds, side: int) -> int:
    """A bit for each sixteenth square that the box covers, seen from that side."""
    (a, b), (c, d) = (
        (max(box[axis], 0), min(box[axis + 3], FINE)) for axis in range(3) if axis != _AXES[side]
    )
    return sum((1 << b) - (1 << a) << FINE * row for row in range(c, d)) if a < b else 0
