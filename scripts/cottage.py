"""The gallery's cottage. Its door is on the -j side, and its ridge runs along i."""

from itertools import product
from typing import Any

Plan = dict[tuple[int, int, int], tuple[str, dict[str, Any]]]
"""By (i, j, up): a block and its state."""
LONG, WIDE = 9, 7
EAST, NORTH, WEST, SOUTH = range(4)


def cottage() -> Plan:
    plan: Plan = {}
    for part in (_walls, _roof, _downstairs, _upstairs, _garden):
        part(plan)
    return {at: block for at, block in plan.items() if block[0] != "air"}


def _put(plan: Plan, name: str, *places: tuple[int, int, int], **state: Any) -> None:
    plan.update(dict.fromkeys(places, (name, state)))


def _walls(plan: Plan) -> None:
    for i, j in product(range(LONG), range(WIDE)):
        is_end, is_side = i in (0, LONG - 1), j in (0, WIDE - 1)
        if not (is_end or is_side):
            _put(plan, "pine_planks", (i, j, 0))
            _put(plan, "planks", (i, j, 4))
            continue
        _put(plan, "cobblestone", (i, j, 0))
        gable = range(5, 7 + min(j, WIDE - 1 - j))
        _put(plan, "calcite", *((i, j, up) for up in (1, 2, 3, *gable)))
        _put(plan, "pine_log", (i, j, 4), axis="j" if is_end else "i")
        if is_end and is_side:
            _put(plan, "pine_log", *((i, j, up) for up in range(1, 7)))
    _put(plan, "air", (4, 0, 2))
    _put(plan, "oak_door", (4, 0, 1), facing=SOUTH)
    _put(plan, "glass_pane", *product((2, 6), (0, WIDE - 1), (2, 5)), (4, 0, 5), (8, 3, 2))
    _put(plan, "glass_pane", (0, 2, 2), (0, 3, 2), (0, 4, 2))
    _put(plan, "orange_stained_glass_pane", *product((0, LONG - 1), (3,), (6, 7)))


def _roof(plan: Plan) -> None:
    for i in range(-1, LONG + 1):
        name = "roof_tile" if 0 <= i < LONG else "pine"
        for step in range(4):
            _put(plan, f"{name}_stairs", (i, step - 1, 6 + step), facing=NORTH)
            _put(plan, f"{name}_stairs", (i, WIDE - step, 6 + step), facing=SOUTH)
        _put(plan, "pine_log", (i, 3, 9), axis="i")
        _put(plan, "pine_slab", (i, 3, 10))
    _put(plan, "brick", *((6, 5, up) for up in range(8, 11)))
    _put(plan, "campfire", (6, 5, 11))


def _downstairs(plan: Plan) -> None:
    for step in range(4):
        _put(plan, "air", (3 + step, 5, 4))
        _put(plan, "planks", *((3 + step, 5, up) for up in range(1, 1 + step)))
        _put(plan, "oak_stairs", (3 + step, 5, 1 + step), facing=EAST)
    _put(plan, "air", (2, 5, 4))
    _put(plan, "oak_fence", (1, 2, 1))
    _put(plan, "white_carpet", (1, 2, 2))
    _put(plan, "dark_oak_stairs", (1, 1, 1), facing=SOUTH)
    _put(plan, "dark_oak_stairs", (1, 3, 1), facing=NORTH)
    _put(plan, "red_carpet", *product((3, 4, 5), (2, 3), (1,)))
    _put(plan, "furnace", (7, 1, 1), facing=WEST, lit=True)
    _put(plan, "crafting_table", (7, 2, 1))
    _put(plan, "barrel", (7, 3, 1))
    _put(plan, "bookshelf", *product((7,), (4,), (1, 2, 3)))
    _put(plan, "potted_poppy", (7, 3, 2))
    _put(plan, "lantern", (4, 3, 3), hanging=True)
    _put(plan, "wall_torch", (1, 4, 3), facing=WEST)


def _upstairs(plan: Plan) -> None:
    _put(plan, "blue_bed", (2, 2, 5), facing=WEST)
    _put(plan, "chest", (1, 1, 5), facing=EAST)
    _put(plan, "bookshelf", (1, 3, 5))
    _put(plan, "lantern", (1, 3, 6))
    _put(plan, "oak_fence", *((i, 4, 5) for i in range(1, 6)))
    _put(plan, "yellow_carpet", (4, 2, 5), (5, 2, 5))
    _put(plan, "lectern", (7, 1, 5), facing=WEST)


def _garden(plan: Plan) -> None:
    _put(plan, "cobblestone_stairs", (4, -1, 0), facing=NORTH)
    _put(plan, "wall_torch", (5, -1, 2), (3, -1, 2), facing=NORTH)
    _put(plan, "oak_wall_sign", (4, -1, 3), facing=NORTH)
    _put(plan, "pine_trapdoor", *product((1, 7), (-1,), (2, 5)), facing=NORTH, open=True)
    _put(plan, "oak_fence", *((i, -5, 0) for i in range(LONG)))
    _put(plan, "oak_fence", *product((0, LONG - 1), range(-4, 0), (0,)))
    _put(plan, "oak_fence_gate", (4, -5, 0), facing=NORTH)
    _put(plan, "cobblestone_wall", (3, -5, 0), (5, -5, 0))
    _put(plan, "lantern", (3, -5, 1), (5, -5, 1))
    _put(plan, "rose_bush", (1, -2, 0), (7, -2, 0))
    _put(plan, "red_tulip", (2, -3, 0), (6, -2, 0))
    _put(plan, "blue_orchid", (2, -1, 0), (6, -4, 0))
    _put(plan, "ladder", *((LONG, 5, up) for up in range(6)), facing=WEST)
    _put(plan, "vine", *((-1, 5, up) for up in range(1, 5)), (-1, 1, 3), facing=EAST)
