"""The entities in sight. Like the other players, each glides to where it was last seen."""

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Floats
from planetcraft.errors import ProtocolError
from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.entities import packing as wire
from planetcraft.game.entities.kinds import TUMBLE
from planetcraft.game.entities.store import ENTITY, joined
from planetcraft.net.client.replica import Replica
from planetcraft.net.protocol import TICKS_AN_UPDATE, Update
from planetcraft.planet.lattice import SEA_LEVEL

# The columns of what glides.
_GROUND, _FORWARD, _LAYER, _STRIDE = slice(0, 3), slice(3, 6), 6, 7
_SCALARS = "layer", "stride", *wire.ANGLES, *wire.SHARES
_STEPS = wire.FINE, wire.STRIDE_STEPS, *[wire.ANGLE_STEPS] * 3, *[wire.SHARE_STEPS] * 5
_STRIDE_WRAP = 2**16 / wire.STRIDE_STEPS
_GLIDE = np.dtype([("now", "f8", 16), ("goal", "f8", 16), ("ticks_left", "f8")])
_MOST_ITEMS, _LOVE_TICKS = 2**16, 90


class EntityCopy:
    def __init__(self, game: Replica) -> None:
        self._game, self._store = game, game.entities
        self._glides = np.zeros(0, _GLIDE)

    def clear(self) -> None:
        self._keep(np.zeros(len(self._glides), np.bool_))
        self._store.item_names = []

    def take(self, update: Update) -> None:
        game, store = self._game, self._store
        store.item_names += update.items
        if update.gone:
            self._keep(~np.isin(store.rows["id"], np.array(update.gone) % 2**32))
        count, extra = divmod(len(update.entities), wire.PACKED.itemsize)
        if extra or count > wire.MOST_PACKED or len(store.item_names) > _MOST_ITEMS:
            raise ProtocolError("its entities made no sense")
        if count:
            columns = np.frombuffer(update.entities, np.uint8).reshape(-1, count)
            body = game.body(MOON if update.origin[3] else PLANET)
            origin = float(update.origin[0]), float(update.origin[1]), float(update.origin[2])
            game.checked_ground(body, origin, SEA_LEVEL)
            self._aim(columns.T.copy().view(wire.PACKED)[:, 0], origin, body.name)

    def tick(self) -> None:
        rows, glides = self._store.rows, self._glides
        if not len(rows):
            return
        now, left = glides["now"], glides["ticks_left"]
        step = (glides["goal"] - now) / np.maximum(left, 1)[:, None]
        rows["last_ground"], rows["last_layer"] = rows["ground"], rows["layer"]
        now += step
        left -= 1
        rows["velocity"], rows["rise"] = step[:, _GROUND] / TICK, step[:, _LAYER] / TICK
        rows["hurt"] -= rows["hurt"] > 0
        self._show(rows, now)

    def _show(self, rows: NDArray[np.void], now: Floats) -> None:
        lengths = np.linalg.norm(now[:, _FORWARD], axis=1, keepdims=True)
        rows["ground"], rows["forward"] = (
            now[:, _GROUND],
            now[:, _FORWARD] / np.maximum(lengths, 1e-3),
        )
        for column, name in enumerate(_SCALARS, _LAYER):
            rows[name] = now[:, column]

    def _keep(self, kept: NDArray[np.bool_]) -> None:
        self._store.rows, self._glides = self._store.rows[kept], self._glides[kept]

    def _aim(self, packed: NDArray[np.void], origin: tuple[float, float, float], body: str) -> None:
        store, ids = self._store, packed["id"].astype(np.int64)
        goals = np.column_stack(
            [
                packed["ground"] / wire.FINE + origin,
                packed["forward"] / wire.SHARE_STEPS,
                *(packed[name] / steps for name, steps in zip(_SCALARS, _STEPS, strict=True)),
            ]
        )
        self._check(packed, goals, body)
        is_new = ~np.isin(ids, store.rows["id"])
        if is_new.any():
            self._add(ids[is_new], goals[is_new])
        at, rows, flags = np.searchsorted(store.rows["id"], ids), store.rows, packed["flags"]
        # A stride is sent without its whole turns.
        ahead = goals[:, _STRIDE] - (now := self._glides["now"][at, _STRIDE])
        goals[:, _STRIDE] = now + (ahead + _STRIDE_WRAP / 2) % _STRIDE_WRAP - _STRIDE_WRAP / 2
        self._glides["goal"][at] = goals
        self._glides["ticks_left"][at] = TICKS_AN_UPDATE * packed["lasts"].astype(float)
        for name in ("kind", "group", "light", "hurt", "item", "count"):
            rows[name][at] = packed[name]
        rows["body"][at], rows["health"][at] = store.bodies.index(body), flags & wire.ALIVE
        rows["on_ground"][at], ticks = flags & wire.ON_GROUND != 0, self._game.ticks
        rows["loves_until"][at] = (ticks + _LOVE_TICKS) * (flags & wire.LOVES != 0)
        youth = packed["youth"] * (wire.YOUTH_SECONDS / TICK)
        rows["grown_at"][at] = (ticks + youth) * (youth > 0)

    def _check(self, packed: NDArray[np.void], goals: Floats, body: str) -> None:
        store, radius = self._store, self._game.body(body).lattice.radius
        if packed["kind"].max() < len(store.kinds) and len(np.unique(packed["id"])) == len(packed):
            is_drop = store.traits["gait"][packed["kind"]] == TUMBLE
            is_off = (
                radius and (np.abs(np.linalg.norm(goals[:, _GROUND], axis=1) - radius) > 2).any()
            )
            if not is_off and (packed["item"][is_drop] < len(store.item_names)).all():
                return
        raise ProtocolError("its entities made no sense")

    def _add(self, ids: NDArray[np.int64], places: Floats) -> None:
        store, rows, glides = self._store, np.zeros(len(ids), ENTITY), np.zeros(len(ids), _GLIDE)
        if len(store.rows) + len(ids) > 2 * wire.MOST_PACKED:
            raise ProtocolError("it sent too many entities")
        rows["id"], glides["now"] = ids, places
        self._show(rows, places)
        rows["last_ground"], rows["last_layer"] = rows["ground"], rows["layer"]
        order = np.argsort(np.concatenate([store.rows["id"], ids]))
        store.rows = joined(store.rows, rows)[order]
        self._glides = np.concatenate([self._glides, glides])[order]
