"""Reads the edit log: who has changed a block, and putting back what one player has changed."""

from collections import defaultdict
from collections.abc import Generator
from functools import partial

import numpy as np

from planetcraft.content.blocks.tables import AIR, KEEP
from planetcraft.game.body import Body
from planetcraft.game.community.edit_log import Entry, Page, index_of
from planetcraft.game.constants import TICK
from planetcraft.game.editing import editor
from planetcraft.game.editing.builder import History
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.planet.lattice import CHUNK, Cell, has_cell
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.world.volume import CHUNK_SHAPE, Volume

_Work = Generator[float, None, str]
_LINES = 5


def who(game: Game, body: Body, cell: Cell) -> _Work:
    blocks, lines = game.registry.blocks, list[str]()
    names = {it.id: it.shown_name for it in (*game.absent.values(), *game.players.values())}
    for page in game.edit_log.pages():
        for entry in reversed(page.entries):
            if (entry.body, entry.key) == (body.name, chunk_of(cell)) and len(lines) < _LINES:
                cells, old, new = game.edit_log.unpacked(page, entry)
                for at in np.flatnonzero(
                    (cells == index_of(cell)) & (np.maximum(old, new) != KEEP)
                ):
                    verb, state = ("broke", old[at]) if new[at] == AIR else ("placed", new[at])
                    name, ago = names.get(entry.author) or "Someone", _ago(game.ticks - entry.tick)
                    lines.append(f"{name} {verb} {blocks.title(state).lower()}, {ago}")
        yield 0.0
    return "\n".join(lines) or "Nobody has changed that block while this world was shared"


def roll_back(game: Game, history: History, culprit: Player, minutes: float) -> _Work:
    """What another has built there since is left. It is a step of the history like any other."""
    since, count = game.ticks - 60 * minutes / TICK, 0
    found = {name: defaultdict[ChunkKey, list[tuple[Page, Entry]]](list) for name in game.bodies}
    for page in game.edit_log.pages():
        for entry in reversed(page.entries):
            if entry.author == culprit.id and entry.tick >= since and _exists(game, entry):
                found[entry.body][entry.key].append((page, entry))
        yield 0.0
    for name, chunks in found.items():
        body = game.body(name)
        stencils = {key: partial(_undoing, game, body, key, its) for key, its in chunks.items()}
        count += yield from editor.write_stencils(history, body, stencils)
    return f"Put back {count:,} blocks that {culprit.shown_name} had changed"


def _exists(game: Game, entry: Entry) -> bool:
    corner = Cell(entry.key.face, entry.key.i * CHUNK, entry.key.j * CHUNK, 0)
    return entry.body in game.bodies and has_cell(game.body(entry.body).lattice, corner)


def _undoing(game: Game, body: Body, key: ChunkKey, entries: list[tuple[Page, Entry]]) -> Volume:
    """The entries come from the newest."""
    rules, table = body.chunks.blocks.rules, body.chunks.blocks.table
    # A door that has been opened since is still theirs, and so is a hole that has flooded.
    kinds = np.where((table.liquid != AIR) & ~table.solid & ~rules.dams, AIR, rules.block)
    states, held = body.chunks.snapshot(key).states.ravel(), dict[int, bytes]()
    stencil = np.full_like(states, KEEP)
    for page, entry in entries:
        cells, old, new = game.edit_log.unpacked(page, entry)
        is_known = np.maximum(old, new) != KEEP
        cells, old, new = cells[is_known], old[is_known], new[is_known]
        is_theirs = kinds[states[cells]] == kinds[new]
        stencil[cells[is_theirs]] = states[cells[is_theirs]] = old[is_theirs]
        if held or entry.data:
            undone = set(cells[is_theirs].tolist())
            held = {at: it for at, it in held.items() if at not in undone}
            held.update(it for it in entry.data if it[0] in undone)
    places = (np.unravel_index(at, CHUNK_SHAPE) for at in held)
    data = {
        (int(i), int(j), int(up)): it for (i, j, up), it in zip(places, held.values(), strict=True)
    }
    return Volume(stencil.reshape(CHUNK_SHAPE), data)


def _ago(ticks: int) -> str:
    minutes = round(ticks * TICK / 60)
    return f"{minutes:,} min ago" if minutes else "just now"
