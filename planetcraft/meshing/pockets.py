"""Finds the connected spaces in a section and where each meets its sides, for culling.

An opening is a rectangle (u from, u to, v from, v to) in blocks, and empty if `u to` is 0. On a
wall v is the height and u runs anticlockwise round the chunk, so the neighbour sees it mirrored
whatever face it is on. On the floor and ceiling, u is i and v is j.
"""

from planetcraft.content.arrays import Bytes, Longs
from planetcraft.content.sides import BOTTOM, SIDE_STEPS, TOP, WALLS
from planetcraft.jit import helper, inlined, lowest_bit
from planetcraft.meshing.masks import ALL_LAYERS, OPAQUE_PLANE, layers_of
from planetcraft.planet.lattice import CHUNK

# Any further pockets of a section count as part of its last, which can only show too much.
POCKETS = 3
STACK_SIZE = WALLS * CHUNK**3 // 2
_LAST = CHUNK - 1


@helper
def find_pockets(masks: Longs, unvisited: Longs, stack: Longs, openings: Bytes) -> None:
    """Fill one section's `openings`, as [pocket, side, rectangle]."""
    all_open = ALL_LAYERS
    for i in range(CHUNK):
        for j in range(CHUNK):
            unvisited[i, j] = ALL_LAYERS & ~layers_of(masks[i + 1, j + 1], OPAQUE_PLANE, 0)
            all_open &= unvisited[i, j]
    if all_open == ALL_LAYERS:
        for side in range(6):
            openings[0, side, 1] = openings[0, side, 3] = CHUNK
        return
    pocket = 0
    for i in range(CHUNK):
        for j in range(CHUNK):
            while unvisited[i, j]:
                stack[0] = _entry(i, j, unvisited[i, j] & -unvisited[i, j])
                _flood(unvisited, stack, openings[min(pocket, POCKETS - 1)])
                pocket += 1


@inlined
def _entry(i: int, j: int, layers: int) -> int:
    return (layers * CHUNK + i) * CHUNK + j


@inlined
def _flood(unvisited: Longs, stack: Longs, openings: Bytes) -> None:
    count = 1
    while count:
        count -= 1
        i, j = stack[count] // CHUNK % CHUNK, stack[count] % CHUNK
        layers = _whole_runs(stack[count] // CHUNK**2 & unvisited[i, j], unvisited[i, j])
        if not layers:
            continue
        unvisited[i, j] &= ~layers
        for wall in range(WALLS):
            a, b = i + SIDE_STEPS[wall][0], j + SIDE_STEPS[wall][1]
            if not (0 <= a < CHUNK and 0 <= b < CHUNK):
                along = (j, _LAST - i, _LAST - j, i)[wall]
                _widen(openings[wall], along, lowest_bit(layers), _highest_bit(layers))
            elif unvisited[a, b] & layers:
                stack[count] = _entry(a, b, layers)
                count += 1
        if layers & 1:
            _widen(openings[BOTTOM], i, j, j)
        if layers >> _LAST:
            _widen(openings[TOP], i, j, j)


@inlined
def _whole_runs(seeds: int, allowed: int) -> int:
    """Grow each seed up and down through the unbroken run of allowed bits that it lies in."""
    upward = downward = allowed
    for reach in (1, 2, 4, 8):
        seeds |= upward & seeds << reach | downward & seeds >> reach
        upward, downward = upward & upward << reach, downward & downward >> reach
    return seeds


@inlined
def _highest_bit(bits: int) -> int:
    for reach in (1, 2, 4, 8):
        bits |= bits >> reach
    return lowest_bit(bits + 1) - 1


@inlined
def _widen(opening: Bytes, u: int, first_v: int, last_v: int) -> None:
    if opening[1] == 0:
        opening[0], opening[2] = u, first_v
    opening[0], opening[1] = min(opening[0], u), max(opening[1], u + 1)
    opening[2], opening[3] = min(opening[2], first_v), max(opening[3], last_v + 1)
