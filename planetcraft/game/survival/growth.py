"""What blocks do on a timer: crops and trees grow, leaves decay, and a furnace cools."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.constants import TICK
from planetcraft.game.game import Game
from planetcraft.game.survival.harvest import spill
from planetcraft.planet.lattice import LAYERS, Cell
from planetcraft.planet.seams import NO_FACE, neighbors, unfold
from planetcraft.planet.terrain.vegetation.species import SPECIMENS, TreeTemplates, grow_templates

PLACED = b"\x01"
"""The data of leaves that a survivor put there."""
_LEAST_LIGHT = 9
_LEAVES_REACH, _SECONDS_TO_DECAY = 6, 4.0
_BLOCKS_A_TICK = 2


def start_timer(game: Game, body: Body, cell: Cell, seconds: float) -> None:
    """For about so long, so that a field does not ripen at a stroke."""
    seconds *= game.random(*cell).around_one(0.5)
    body.timers.set(cell, game.ticks + max(round(seconds / TICK), 1))


def loosen_leaves(game: Game, body: Body, cell: Cell) -> None:
    """Those beside a cell whose log or leaves have gone."""
    for other in neighbors(body.lattice, cell):
        decays = game.registry.survival.rules[body.chunks.block(other)].decays
        if decays and other not in body.timers.due and not body.chunks.block_data(other):
            start_timer(game, body, other, _SECONDS_TO_DECAY)


class GrowthSystem:
    """It does one timer of each body a tick, and a tree rises over about a second."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._rising = deque[tuple[Body, Iterator[tuple[Cell, int]]]]()

    def tick(self) -> None:
        for body in self._game.bodies.values():
            if cell := body.timers.next_due(self._game.ticks):
                self._on_timer(body, cell)
        if self._rising:
            body, rest = self._rising[0]
            if not (blocks := list(islice(rest, _BLOCKS_A_TICK))):
                self._rising.popleft()
            for cell, state in blocks:
                if body.chunks.block(cell) == AIR and not self._game.is_occupied(body, cell, state):
                    body.updates.set_block(cell, state, by_player=False)

    def _on_timer(self, body: Body, cell: Cell) -> None:
        game, blocks, state = self._game, body.chunks.blocks, body.chunks.block(cell)
        rule = game.registry.survival.rules[state]
        if rule.use == "furnace":
            body.updates.set_block(
                cell, blocks.changed(state, lit=False), body.chunks.block_data(cell)
            )
        elif rule.decays and not body.chunks.block_data(cell) and not self._has_trunk(body, cell):
            spill(game, body, body.updates.set_block(cell, AIR, by_player=False))
            loosen_leaves(game, body, cell)
        elif rule.grows_into or rule.tree:
            thrives = max(body.chunks.light(cell)) >= _LEAST_LIGHT
            if thrives and rule.grows_into:
                body.updates.set_block(cell, blocks.id_of(rule.grows_into), by_player=False)
            elif thrives and self._raise_tree(body, cell, rule.tree):
                return
            if (
                rule := game.registry.survival.rules[body.chunks.block(cell)]
            ).grows_into or rule.tree:
                start_timer(game, body, cell, rule.grows_in)

    def _has_trunk(self, body: Body, start: Cell) -> bool:
        rules, seen, rim = self._game.registry.survival.rules, {start}, [start]
        for _ in range(_LEAVES_REACH):
            around = {other for cell in rim for other in neighbors(body.lattice, cell)} - seen
            found = [(cell, rules[body.chunks.block(cell)]) for cell in around]
            if any(rule.trunk for _, rule in found):
                return True
            seen, rim = seen | around, [cell for cell, rule in found if rule.decays]
        return False

    def _raise_tree(self, body: Body, root: Cell, species: str) -> bool:
        """If its trunk has room."""
        game, chunks, trees = self._game, body.chunks, _specimens(self._game.registry, species)
        number = game.random(*root).choice(range(SPECIMENS))
        voxels, parts = trees.voxels[trees.starts[number] : trees.starts[number + 1]].tolist(), []
        for di, dj, up, state, is_wood in voxels:
            face, i, j = unfold(body.lattice.size, root.face, root.i + di, root.j + dj)
            if face != NO_FACE and (cell := Cell(face, i, j, root.layer + up)) != root and up >= 0:
                parts.append((not is_wood, cell.layer, cell, state))
        trunk = [cell for is_leaf, _, cell, _ in parts if not is_leaf and cell[:3] == root[:3]]
        wood = next(state for *_, state, is_wood in voxels if is_wood)
        is_blocked = any(chunks.block(it) != AIR for it in trunk) or game.is_occupied(
            body, root, wood
        )
        if is_blocked or max((it[1] for it in parts), default=0) >= LAYERS:
            return False
        body.updates.set_block(root, wood, by_player=False)
        self._rising.append((body, iter([it[2:] for it in sorted(parts)])))
        return True


@lru_cache(maxsize=16)
def _specimens(registry: Registry, name: str) -> TreeTemplates:
    if not (species := registry.recipe("default").species.get(name)):
        raise PlanetcraftError(f"the default terrain has no species named {name!r}")
    return grow_templates([species], registry.blocks)
