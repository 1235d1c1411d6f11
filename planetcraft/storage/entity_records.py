"""Between a game's entities and their records, of which each chunk has one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
import numpy as np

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
_ESSENTIALS = "id", "body", "health", "kept", "count", *_TICKS
_FEW, _SAVES_A_TURN = 200, 16
_Encoded = tuple[str, bytes]  # with the name of its record


class EntityRecords:
    """The dormant ones can be any number, so they are only encoded when they have changed."""

    def __init__(self, game: Game) -> None:
        self._store = game.entities
        self._dormant: tuple[Entities | None, list[_Encoded]] = None, []
        self._last: dict[bytes, _Encoded] = {}  # by what may not have changed since
        self._saves = 0

    def records(self, is_exact: bool) -> dict[str, bytes]:
        """Unless `is_exact`, some of a crowd may stand where they stood a few saves ago."""
        store, records = self._store, defaultdict(list)
        if self._dormant[0] is not store.dormant:
            self._dormant = store.dormant, [*self._encoded(store.dormant)]
        # One that is dead has already dropped its things.
        is_dead = store.rows["leaves"] & (store.rows["health"] == 0)
        live = store.rows.take(np.flatnonzero(~is_dead & ~store.having("gait", SHOOT)))
        for name, saved in (*self._live(live, is_exact), *self._dormant[1]):
            records[name].append(saved)
        for body, key, unknown in store.placeholders:
            records[_record_name(body, key)].append(unknown)
        return {name: b"[%b]" % b",".join(entities) for name, entities in records.items()}

    def _live(self, rows: Entities, is_exact: bool) -> Iterable[_Encoded]:
        """A crowd's animals would otherwise be most of the work of every save."""
        last, self._saves = {} if is_exact or len(rows) < _FEW else self._last, self._saves + 1
        # Nobody would notice that a wild one is in the next chunk.
        chunks = rows["chunk"] * (rows["kept"] | (rows["count"] > 0))[:, None]
        turns = (rows["id"] + self._saves) // _SAVES_A_TURN
        essentials = np.column_stack([*(rows[name] for name in _ESSENTIALS), chunks, turns])
        keys = [it.tobytes() for it in essentials]
        due = [index for index, key in enumerate(keys) if key not in last]
        last.update(zip((keys[it] for it in due), self._encoded(rows.take(due)), strict=True))
        self._last = {key: last[key] for key in keys}
        return self._last.values()

    def _encoded(self, rows: Entities) -> Iterator[_Encoded]:
        store = self._store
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
            yield _record_name(pose.body, chunk), encoded(saved)


def _record_name(body: str, chunk: Iterable[int]) -> str:
    return f"{body}/entities/{chunk_number(*chunk)}"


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
