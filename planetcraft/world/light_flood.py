"""Sky light and block light, flood-filled along the links between columns.

A worker lights each new chunk as if it stood alone. Joining it to its neighbours, and every edit
afterwards, floods only the cells that change. Light travels at most 14 columns, so a chunk's
light is final once the chunks that touch it are loaded.
"""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Ints, Light, Longs, States
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.blocks.forms import BOTH
from planetcraft.content.blocks.tables import AIR, BlockTable
from planetcraft.content.sides import BOTTOM, OPPOSITE, SIDE_STEPS, TOP, WALLS
from planetcraft.jit import helper, inlined, kernel, unsigned
from planetcraft.planet.lattice import CHUNK, LAYERS
from planetcraft.world.columns import MISSING, PER_CHUNK, Columns

# A channel is named by where its four bits lie in a byte of light.
SKY, BLOCK = 4, 0
_LEVELS = MAX_LIGHT + 1


class LightQueues(NamedTuple):
    """Working memory. The queues are rings whose length is a power of two."""

    lit: Longs  # cells whose light has yet to spread
    dimmed: Longs  # cells put out, with the level they had
    touched: Bools  # [slot]: set where a change would show in that chunk's mesh. It may be empty


def new_queues(slots: int, cells: int = 2**20) -> LightQueues:
    return LightQueues(
        np.empty(cells, np.int64), np.empty(cells, np.int64), np.zeros(slots, np.bool_)
    )


def _links_within_a_chunk() -> Ints:
    numbers = np.pad(np.arange(PER_CHUNK).reshape(CHUNK, CHUNK), 1, constant_values=MISSING)
    walls = [np.roll(numbers, (-di, -dj), (0, 1))[1:-1, 1:-1] for di, dj, _ in SIDE_STEPS[:WALLS]]
    return np.stack(walls, axis=-1).reshape(PER_CHUNK, WALLS).astype(np.int32)


_LONE_LINKS = _links_within_a_chunk()


def light_alone(table: BlockTable, blocks: States) -> Light:
    """Return the light that a chunk would have with nothing but darkness around it."""
    light = np.zeros((PER_CHUNK, LAYERS), np.uint8)
    columns = Columns(blocks.reshape(PER_CHUNK, LAYERS), light, _LONE_LINKS)
    _light_alone(table, columns, new_queues(0, 2**17), np.empty(PER_CHUNK, np.int64))
    return light


@inlined
def level_of(light: int, channel: int) -> int:
    return light >> channel & MAX_LIGHT


@inlined
def _set_level(columns: Columns, column: int, layer: int, channel: int, level: int) -> None:
    at = unsigned(column), unsigned(layer)
    columns.light[at] = columns.light[at] & ~(MAX_LIGHT << channel) | level << channel


@inlined
def _push(queue: Longs, count: int, value: int) -> int:
    queue[unsigned(count & (len(queue) - 1))] = value
    return count + 1


@inlined
def _step(links: Ints, column: int, layer: int, side: int) -> tuple[int, int]:
    if side < WALLS:
        return links[unsigned(column), side] + 0, layer
    layer += 1 if side == TOP else -1
    return (column if 0 <= layer < LAYERS else MISSING), layer


@inlined
def _passed_on(table: BlockTable, level: int, channel: int, side: int, block: int) -> int:
    """What is left of `level` after it leaves by `side` and enters `block`."""
    if table.opaque[block]:
        return 0
    sunbeam = channel == SKY and level == MAX_LIGHT and side == BOTTOM
    return level if sunbeam and not table.shades[block] else level - 1


@inlined
def _is_sealed(links: Ints, column: int, side: int, own: int, other: int, theirs: int) -> bool:
    """Whether two cells' `seals` together shut the side between them."""
    back = OPPOSITE[side]
    # Over a seam, the neighbour's axes are turned.
    while side < WALLS and links[other, back] != column:
        back = (back + 1) % WALLS
    return (own >> 2 * side | theirs >> 2 * back) & BOTH == BOTH


@inlined
def _own_level(table: BlockTable, block: int, layer: int, channel: int) -> int:
    """The light that a cell has whatever its neighbours have."""
    if channel == BLOCK:
        return table.light[block] + 0
    is_open = layer == LAYERS - 1 and not table.sealed[block] >> TOP & 1
    return _passed_on(table, MAX_LIGHT, SKY, BOTTOM, block) if is_open else 0


@inlined
def _touch(links: Ints, touched: Bools, column: int) -> None:
    """Mark every chunk that has this column inside it or in its border."""
    touched[column // PER_CHUNK] = True
    i, j = column // CHUNK % CHUNK, column % CHUNK
    if 0 < i < CHUNK - 1 and 0 < j < CHUNK - 1:
        return
    for wall in range(WALLS):
        other = links[column, wall]
        if other != MISSING and other // PER_CHUNK != column // PER_CHUNK:
            for diagonal in links[other]:
                if diagonal != MISSING:
                    touched[diagonal // PER_CHUNK] = True


@helper
def _spread(
    table: BlockTable, columns: Columns, queues: LightQueues, count: int, channel: int
) -> None:
    """Spread the light of the first `count` cells of `queues.lit`."""
    done = 0
    while done < count:
        cell = queues.lit[done & (len(queues.lit) - 1)]
        done += 1
        column, layer = cell // LAYERS, cell % LAYERS
        level, block = (
            level_of(columns.light[column, layer], channel),
            columns.blocks[column, layer],
        )
        # A lamp is opaque, and still shines out.
        own = 0 if table.opaque[block] else table.seals[block] + 0
        for side in range(6):
            other, height = _step(columns.links, column, layer, side)
            if other == MISSING:
                continue
            # Most neighbours are bright enough already, whatever block they hold.
            found = level_of(columns.light[unsigned(other), unsigned(height)], channel)
            if found >= level - (level < MAX_LIGHT):
                continue
            offered = _passed_on(table, level, channel, side, columns.blocks[other, height])
            if offered > found:
                theirs = table.seals[columns.blocks[other, height]] + 0
                if own | theirs and _is_sealed(columns.links, column, side, own, other, theirs):
                    continue
                _set_level(columns, other, height, channel, offered)
                if len(queues.touched):
                    _touch(columns.links, queues.touched, other)
                count = _push(queues.lit, count, other * LAYERS + height)


@helper
def _put_out(
    table: BlockTable, columns: Columns, queues: LightQueues, start: int, channel: int
) -> int:
    """Darken all that may have been lit through a cell. Queue, and count, what relights it."""
    level = level_of(columns.light[start // LAYERS, start % LAYERS], channel)
    _set_level(columns, start // LAYERS, start % LAYERS, channel, 0)
    done, count, sources = 0, _push(queues.dimmed, 0, start * _LEVELS + level), 0
    while done < count:
        entry = queues.dimmed[done]
        done += 1
        cell, level = entry // _LEVELS, entry % _LEVELS
        column, layer = cell // LAYERS, cell % LAYERS
        _touch(columns.links, queues.touched, column)
        for side in range(6):
            other, height = _step(columns.links, column, layer, side)
            found = 0 if other == MISSING else level_of(columns.light[other, height], channel)
            if found > _passed_on(table, level, channel, side, AIR) and found > 0:
                sources = _push(queues.lit, sources, other * LAYERS + height)
            elif found > 0:
                _set_level(columns, other, height, channel, 0)
                count = _push(queues.dimmed, count, (other * LAYERS + height) * _LEVELS + found)
    for index in range(count):
        cell = queues.dimmed[index] // _LEVELS
        column, layer = cell // LAYERS, cell % LAYERS
        own = _own_level(table, columns.blocks[column, layer], layer, channel)
        if own > 0:
            _set_level(columns, column, layer, channel, own)
            sources = _push(queues.lit, sources, cell)
    return sources


@kernel
def relight(
    table: BlockTable,
    columns: Columns,
    queues: LightQueues,
    column: int,
    layer: int,
    alters_light: bool,
) -> None:
    """After one block has changed, bring the light up to date and mark the chunks that show it."""
    _touch(columns.links, queues.touched, column)
    if not alters_light:
        return
    for channel in (SKY, BLOCK):
        sources = _put_out(table, columns, queues, column * LAYERS + layer, channel)
        _spread(table, columns, queues, sources, channel)


@kernel
def join_light(table: BlockTable, columns: Columns, queues: LightQueues, slot: int) -> None:
    """Let light cross the borders of a chunk that has just been linked in."""
    for channel in (SKY, BLOCK):
        count = 0
        for column in range(slot * PER_CHUNK, (slot + 1) * PER_CHUNK):
            for other in columns.links[column]:
                if other == MISSING or other // PER_CHUNK == slot:
                    continue
                for layer in range(LAYERS):
                    here = level_of(columns.light[column, layer], channel)
                    there = level_of(columns.light[other, layer], channel)
                    if abs(here - there) > 1:
                        brighter = column if here > there else other + 0
                        count = _push(queues.lit, count, brighter * LAYERS + layer)
        _spread(table, columns, queues, count, channel)


@kernel
def _light_alone(
    table: BlockTable, columns: Columns, queues: LightQueues, sunlit_from: Longs
) -> None:
    count = 0
    for column in range(PER_CHUNK):
        blocks, light, top, sunlit = columns.blocks[column], columns.light[column], LAYERS, 0
        while top > 0 and blocks[unsigned(top - 1)] == AIR:
            top -= 1
        light[top:] = MAX_LIGHT << SKY
        for layer in range(top - 1, -1, -1):
            sealed = table.sealed[blocks[layer]]
            if sealed >> TOP & 1 or table.shades[blocks[layer]]:
                sunlit = layer + 1
                break
            light[layer] = MAX_LIGHT << SKY
            if sealed >> BOTTOM & 1:
                sunlit = layer
                break
        sunlit_from[column] = sunlit
        for layer in range(top):
            if table.light[blocks[unsigned(layer)]] > 0:
                light[layer] |= table.light[blocks[layer]]
                count = _push(queues.lit, count, column * LAYERS + layer)
    for channel in (BLOCK, SKY):
        if channel == SKY:
            count = _queue_sunbeams(table, columns, queues, sunlit_from)
        _spread(table, columns, queues, count, channel)


@helper
def _queue_sunbeams(
    table: BlockTable, columns: Columns, queues: LightQueues, sunlit_from: Longs
) -> int:
    """Queue the sunlit cells that have shade beside or beneath them."""
    count = 0
    for column in range(PER_CHUNK):
        start = min(sunlit_from[column], LAYERS - 1)
        if sunlit_from[column] == LAYERS:
            own = _own_level(table, columns.blocks[column, start], start, SKY)
            _set_level(columns, column, start, SKY, own)
        end = start + 1
        for other in columns.links[column]:
            if other != MISSING:
                end = max(end, sunlit_from[other])
        for layer in range(start, end):
            count = _push(queues.lit, count, column * LAYERS + layer)
    return count
