"""Between a game's entities and their records, of which each chunk has one."""

from collections import defaultdict

import msgspec
import numpy as np

from planetcraft.content.arrays import Longs
from planetcraft.game.body import Body
from planetcraft.game.entities.kinds import SHOOT, TUMBLE
from planetcraft.game.entities.store import Placeholder
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import Stack
from planetcraft.game.pose import Pose
from planetcraft.game.state import Entities
from planetcraft.planet.seams import ChunkKey
from planetcraft.storage.records import (
    AnyEntity,
    LoadedRecords,
    SavedEntity,
    chunk_from_number,
    chunk_number,
    decoded,
    encoded,
    read_record,
)

_TICKS = "grown_at", "eats_at", "gives_at"
_FIELDS = "id", "kind", "body", "group", "ground", "layer", "forward", "health", "kept", "chunk"
_ESSENTIALS = "id", "health", "kept", "count", *_TICKS
_FEW, _SAVES_A_TURN = 200, 16
_Place = tuple[str, tuple[int, ...]]
_ByChunk = dict[_Place, list[bytes]]


class EntityRecords:
    """The dormant ones can be any number, so they are only encoded when they have changed."""

    def __init__(self, game: Game) -> None:
        self._store = game.entities
        self._dormant: tuple[Entities | None, _ByChunk] = None, {}
        self._last: dict[_Place, tuple[list[list[object]], list[bytes]]] = {}
        self._saves = 0

    def records(self, is_exact: bool) -> dict[str, bytes]:
        """Unless `is_exact`, a few may stand where they stood some saves ago, in the same chunk."""
        store = self._store
        if self._dormant[0] is not store.dormant:
            self._dormant = store.dormant, self._encoded(store.dormant)
        # One that is dead has already dropped its things.
        is_dead = store.rows["leaves"] & (store.rows["health"] == 0)
        by_chunk = self._live(np.flatnonzero(~is_dead & ~store.having("gait", SHOOT)), is_exact)
        for place, saved in self._dormant[1].items():
            by_chunk[place] += saved
        for body, key, unknown in store.placeholders:
            by_chunk[body, key].append(unknown)
        return {
            f"{body}/entities/{chunk_number(*key)}": b"[%b]" % b",".join(entities)
            for (body, key), entities in by_chunk.items()
        }

    def _live(self, chosen: Longs, is_exact: bool) -> _ByChunk:
        """A crowd's animals would otherwise be most of the work of every save."""
        rows, self._saves = self._store.rows, self._saves + 1
        members = defaultdict(list)
        columns = (rows[name][chosen].tolist() for name in ("body", "chunk", *_ESSENTIALS))
        for body, chunk, *essentials in zip(*columns, chosen.tolist(), strict=True):
            members[self._store.bodies[body], tuple(chunk)].append(essentials)
        is_exact = is_exact or len(chosen) < _FEW
        kept, due = {}, list[int]()
        for place, its in members.items():
            essentials, last = [it[:-1] for it in its], self._last.get(place)
            is_turn = is_exact or (self._saves + sum(place[1])) % _SAVES_A_TURN == 0
            kept[place] = (
                last if last and last[0] == essentials and not is_turn else (essentials, [])
            )
            due += [] if kept[place][1] else [it[-1] for it in its]
        for place, saved in self._encoded(rows.take(due)).items():
            kept[place][1].extend(saved)
        self._last = kept
        return defaultdict(list, {place: list(it[1]) for place, it in kept.items()})

    def _encoded(self, rows: Entities) -> _ByChunk:
        store, by_chunk = self._store, defaultdict(list)
        columns = (
            rows[name].tolist() for name in (*_FIELDS, "pad", "item", "count", "wear", *_TICKS)
        )
        for number, kind, body, group, ground, layer, forward, health, kept, chunk, *rest in zip(
            *columns, strict=True
        ):
            pad, item, count, wear, grown_at, eats_at, gives_at = rest
            pose = Pose(tuple(ground), layer, tuple(forward), body=store.bodies[body])
            stack = Stack(store.item_names[item], count, wear) if count else None
            saved = SavedEntity(
                number,
                store.kinds[kind],
                pose,
                group,
                health or None,
                kept,
                max(grown_at, 0),
                eats_at,
                gives_at,
                stack,
                tuple(pad) if any(pad) else None,
            )
            by_chunk[pose.body, tuple(chunk)].append(encoded(saved))
        return by_chunk


def restore_entities(file: LoadedRecords, game: Game, body: Body, key: int) -> None:
    """Those that are kept lie dormant until a player is near, so no chunk is loaded for them."""
    store, name = game.entities, f"{body.name}/entities/{key}"
    for raw in read_record(file, name, list[msgspec.Raw]):
        entity = decoded(file.database, raw, AnyEntity, name)
        store.next_id = max(store.next_id, entity.id + 1)
        if entity.kind not in store.kinds:
            store.placeholders.append(
                Placeholder(body.name, ChunkKey(*chunk_from_number(key)), bytes(raw))
            )
        # A recovered world may have one entity in two chunks, from two saves.
        elif entity.id not in store.rows["id"] and entity.id not in store.dormant["id"]:
            saved = decoded(file.database, raw, SavedEntity, name)
            row = store.add(saved.id, saved.kind, body, saved.pose, saved.group)
            row["health"], row["pad"] = saved.health or row["health"], saved.pad or 0.0
            row["kept"] |= saved.kept
            for field in _TICKS:
                row[field] = getattr(saved, field)
            if saved.stack:
                store.set_stack(row, saved.stack)
            elif store.traits[row["kind"]]["gait"] == TUMBLE:
                raise file.database.damaged(f"its {name} has a drop of nothing")
    store.set_aside(np.array(store.rows["kept"]))
