"""Items that lie in the world. They never decay or burn, so nothing is lost by leaving it."""

import math
from collections.abc import Iterable

import numpy as np

from planetcraft.game.body import Body
from planetcraft.game.constants import TICK
from planetcraft.game.entities.kinds import TUMBLE
from planetcraft.game.entities.senses import turned
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import PACK, Stack, insert
from planetcraft.game.players.player import HEIGHT, Player
from planetcraft.game.pose import Pose
from planetcraft.game.state import Entities
from planetcraft.game.survival.reports import report
from planetcraft.planet.lattice import position_from_ground, up_at
from planetcraft.planet.vectors import scaled

DRAWN_WITHIN = 2.0
_POP, _SCATTER, _THROW = 3.5, 0.9, 7.0
# For so long it is left alone: a moment in which to see it, or to walk away from it.
_SECONDS_POPPING, _SECONDS_THROWN = 0.4, 2.0
_MERGED_WITHIN = 1.5


def scatter(game: Game, body: Body, pose: Pose, stacks: Iterable[Stack]) -> Entities:
    """Return their rows, which are good until another is added or removed."""
    stacks, store, random = list(stacks), game.entities, game.random()
    if not stacks:
        return store.rows[:0]
    rows, up = store.add_group("drop", body, [pose] * len(stacks)), up_at(body.lattice, pose.ground)
    for row, stack in zip(rows, stacks, strict=True):
        store.set_stack(row, stack)
        way = turned(tuple(row["forward"].tolist()), up, math.tau * random.roll())
        row["velocity"] = scaled(way, _SCATTER)
    rows["size"], rows["rise"] = 1.0, _POP * math.sqrt(body.gravity / 32)
    rows["age"] = -int(_SECONDS_POPPING / TICK)
    return rows


def throw(game: Game, player: Player, stack: Stack) -> None:
    ground, layer, forward = player.collider[:3]
    rows = scatter(game, player.body, Pose(ground, layer + 0.7 * HEIGHT, forward), [stack])
    rows["velocity"] = scaled(forward, _THROW * math.cos(player.pitch))
    rows["rise"] += _THROW * math.sin(player.pitch)
    rows["age"] = -int(_SECONDS_THROWN / TICK)


def give(game: Game, player: Player, stacks: Iterable[Stack]) -> None:
    """What there is no room for lies at their feet."""
    left = [insert(game.registry.survival.items, player.slots, PACK, it) for it in stacks]
    ground, layer, forward = player.collider[:3]
    scatter(game, player.body, Pose(ground, layer + 0.5, forward), filter(None, left))


def draw_in(game: Game, player: Player) -> None:
    store, collider, items = game.entities, player.collider, game.registry.survival.items
    rows = store.rows
    above = np.abs(rows["layer"] - (collider.layer + HEIGHT / 2))
    is_near = (above < DRAWN_WITHIN + HEIGHT / 2) & store.having("gait", TUMBLE)
    is_near &= (rows["body"] == store.bodies.index(player.body.name)) & (rows["age"] >= 0)
    is_near &= np.square(rows["ground"] - collider.ground).sum(axis=1) < DRAWN_WITHIN**2
    taken, unwanted = np.zeros(len(rows), np.bool_), set[int]()
    for index in np.flatnonzero(is_near).tolist():
        if (row := rows[index])["item"] in unwanted:
            continue
        left = insert(items, player.slots, PACK, stack := store.stack_of(row))
        if left != stack:
            at = position_from_ground(player.body.lattice, *store.collider_of(row)[:2])
            report(
                game, player, "pick_up", stack.item, stack.count - (left.count if left else 0), at
            )
        if left:
            row["count"] = left.count
            unwanted.add(int(row["item"]))
        taken[index] = not left
    store.remove(taken)


def merge(game: Game) -> None:
    """Like drops that have come to rest in one box of a grid, which is shifted each time."""
    store, items = game.entities, game.registry.survival.items
    rows = store.rows
    resting = np.flatnonzero(store.having("gait", TUMBLE) & (rows["age"] > 0))
    boxes = np.column_stack([rows["ground"][resting], rows["layer"][resting]]) / _MERGED_WITHIN
    keys = np.column_stack(
        [
            np.floor(boxes + game.random().roll()).astype(np.int64),
            *(rows[name][resting] for name in ("body", "item", "wear")),
        ]
    )
    order, counts = np.lexsort(keys.T), rows["count"]
    emptied, into, last = np.zeros(len(rows), np.bool_), 0, -2
    for pair in np.flatnonzero((keys[order][1:] == keys[order][:-1]).all(axis=1)).tolist():
        # Each run of equal keys pours into its first, until that is full.
        into, last = into if pair == last + 1 else resting[order[pair]], pair
        other = resting[order[pair + 1]]
        if counts[into] + counts[other] <= items[store.item_names[rows["item"][into]]].stack:
            counts[into], emptied[other] = counts[into] + counts[other], True
        else:
            into = other
    store.remove(emptied)
