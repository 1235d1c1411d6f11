"""Every state's properties as arrays, which is how kernels read them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Bools, Bytes, Ints, Shorts, States
from planetcraft.content.blocks.entries import SKINS, Block, Surface
from planetcraft.content.blocks.forms import BOTH, WHOLE_CELL, Form
from planetcraft.content.blocks.shapes import Joins, Shape, Variant, back_of, facing_of
from planetcraft.content.sides import BOTTOM, WALLS

AIR = 0
MOST_STATES = KEEP = 2**16 - 1
"""No state has the id `KEEP`. In a model or a stencil it leaves a cell as it is."""
BRIMFUL = 15
NO_SHAPE, CUBE, LIQUID, BOXES, PLANT = range(5)
OPAQUE, CUTOUT, TRANSLUCENT = range(3)
JOINS_NONE, JOINS_FENCE, JOINS_GATE, JOINS_WALL, JOINS_PANE, JOINS_STAIRS, JOINS_LEAN = range(7)
# In `JoinTable.sockets`: where the bits for its four walls start, and then single bits.
TAKES_FENCE, TAKES_WALL = 0, 4
HOLDS, NEEDS_POST, RESTS_ON_WALL = 1 << 8, 1 << 9, 1 << 10
QUAD = np.dtype(
    [
        ("corners", "i2", (4, 3)),
        *((it, "i2") for it in ("side", "skin", "halves", "glows", "shuffle")),
    ]
)
"""Its skin is a place in `SKINS`, or else that many more than a tile's id."""

_ALL_WALLS, _ALL_SIDES = 0b1111, 0b111111
_SUPPORTS = {"none": 0, "floor": 1 << BOTTOM, "floor_or_wall": 1 << BOTTOM | _ALL_WALLS, "back": 0}
_SWITCHES = (
    "shades",
    "tints",
    "shuffled",
    "sways",
    "foliage",
    "falls",
    "stacks",
    "burns",
    "unbreakable",
)
_LEAST_BULK = 0.4


class BlockTable(NamedTuple):
    """Properties by state. Where there is a bit or two for each side, +i has the lowest."""

    shape: Bytes
    surface: Bytes
    solid: Bools  # some part of it stops bodies
    opaque: Bools  # it stops all light, and hides the faces beside it
    seals: States  # the halves of each side that light does not cross
    sealed: Bytes  # the sides that have both
    covers: States  # the halves that hide a neighbour's face, whatever form it takes
    shades: Bools
    tints: Bools
    light: Bytes
    glows: Bytes  # the sides that shine
    shuffled: Bools
    sways: Bools
    foliage: Bools
    liquid: States  # the source of the liquid that is in the cell, or AIR
    fullness: Bytes  # how high that liquid stands, in sixteenths
    closed: Bytes  # the sides that it does not leave by
    tiles: Ints  # [state, side]
    tile_turns: Bytes  # [state, side]: a quad's shuffle


class RuleTable(NamedTuple):
    """Properties by state that the rules need, and meshing and light do not."""

    block: States  # the default state of the same block
    falls: Bools
    support: Bytes  # the sides that can hold it, or 0 if it needs no holding
    firm: Bytes  # the sides that something can be fixed to
    stacks: Bools
    burns: Bools
    unbreakable: Bools
    climbable: Bools
    paired: Bools  # it is one of two cells that go together
    dams: Bools  # no liquid flows into it
    level: Bytes  # how many more blocks its liquid can spread, plus one
    source: Bools  # its liquid stays without being fed
    bulky: Bools  # it counts as a whole block from afar
    carpets: Bools  # it hides the block below from above


class JoinTable(NamedTuple):
    """What it takes to choose the form of a state from its neighbours."""

    first_form: Ints
    rule: Bytes
    facing: Bytes
    upper: Bools
    sockets: States
    rotated: States  # [turns, state], for every 16-bit number


class FormTable(NamedTuple):
    """Each `starts` has one entry for each form, and then the total."""

    quad_starts: Ints
    quads: NDArray[np.void]
    skins: Ints  # [state, skin]
    box_starts: Ints
    boxes: Shorts  # the solid ones


class Tables(NamedTuple):
    table: BlockTable
    rules: RuleTable
    joins: JoinTable
    form_table: FormTable
    forms: tuple[Form, ...]
    mirrored: States


class ShapeRows:
    """What all materials share: one row for each variant of each shape."""

    def __init__(self, shapes: Mapping[str, Shape], tile_ids: Mapping[str, int]) -> None:
        self.first: dict[str, int] = {}
        self._skins = {name: len(SKINS) + n for name, n in tile_ids.items()}
        self._skins |= {name: n for n, name in enumerate(SKINS)}
        forms: list[Form] = []
        rows: list[dict[str, Any]] = []
        known: dict[int, dict[str, Any]] = {}
        for shape in shapes.values():
            self.first[shape.name] = len(rows)
            for variant in shape.variants:
                if id(variant.forms) not in known:
                    known[id(variant.forms)] = self._of_forms(shape, variant) | {"form": len(forms)}
                    forms += variant.forms
                rows.append(known[id(variant.forms)] | _of_values(shape, variant))
        self.columns = {key: np.array([row[key] for row in rows]) for key in rows[0]}
        self.forms = tuple(forms)
        quads = [
            (it.corners, it.side, self._skins[it.skin], it.halves, it.glows, it.shuffle)
            for form in forms
            for it in form.quads
        ]
        self.quads = np.array(quads, QUAD)
        self.boxes = np.array([box for form in forms for box in form.solid], np.int16)
        self.quad_starts = np.cumsum([0, *(len(it.quads) for it in forms)], dtype=np.int32)
        self.box_starts = np.cumsum([0, *(len(it.solid) for it in forms)], dtype=np.int32)

    def _of_forms(self, shape: Shape, variant: Variant) -> dict[str, Any]:
        form, entry = variant.forms[0], shape.entry
        kind = (
            CUBE if form.solid == form.drawn == (WHOLE_CELL,) else BOXES if form.quads else NO_SHAPE
        )
        kind = {"liquid": LIQUID, "plant": PLANT}.get(entry.drawn_as, kind)
        seals = covers = form.covered() * (kind in (CUBE, BOXES))
        for other in variant.forms[1:] if seals else ():
            covers &= other.covered()
        largest = {it.side: it for it in sorted(form.quads, key=lambda quad: quad.area)}
        faces = [largest.get(side) for side in range(6)]
        closed = sum(1 << side for side in range(6) if seals >> 2 * side & BOTH == BOTH)
        return {
            "kind": kind,
            "solid": bool(form.solid),
            "seals": seals,
            "covers": covers,
            "closed": closed,
            "firm": form.firm(),
            "bulky": kind == LIQUID or (kind != PLANT and form.volume() >= _LEAST_BULK),
            "skins": [self._skins[it.skin] if it else 0 for it in faces],
            "tile_turns": [it.shuffle if it else 0 for it in faces],
            "sockets": _sockets(entry.joins, kind, closed, facing_of(variant.values))
            | HOLDS * bool(form.solid),
        }


def _of_values(shape: Shape, variant: Variant) -> dict[str, Any]:
    values = variant.values
    return {
        "rule": get_args(Joins).index(shape.entry.joins),
        "facing": facing_of(values),
        "back": back_of(values),
        "upper": values.get("half") == "top",
        "wet": values.get("wet", False),
        "can_be_wet": "wet" in values,
        "unlit": not values.get("lit", True),
        "paired": bool(shape.entry.pair) or values.get("joint", "single") != "single",
        "climbable": shape.entry.climbable,
        "rotated": [shape.turned(values, turns) for turns in range(WALLS)],
        "mirrored": shape.mirrored(values),
    }


def _sockets(joins: Joins, kind: int, closed: int, facing: int) -> int:
    walls = 0b1010 >> facing % 2 if joins == "gate" else closed & _ALL_WALLS
    fence = _ALL_WALLS if joins == "fence" else walls
    is_wall = joins in ("wall", "pane")
    rests = is_wall or closed >> BOTTOM & 1
    above = RESTS_ON_WALL if rests else NEEDS_POST if kind == BOXES else 0
    return fence << TAKES_FENCE | (_ALL_WALLS if is_wall else walls) << TAKES_WALL | above


def tabulate(
    blocks: Sequence[Block],
    counts: Sequence[int],
    rows: ShapeRows,
    ids: Mapping[str, int],
    tile_ids: Mapping[str, int],
) -> Tables:
    """`counts` has how many states each block has."""
    owner = np.repeat(np.arange(len(blocks)), counts)

    def by_block(values: Sequence[Any], kind: Any = None) -> NDArray[Any]:
        return np.array(values, kind)[owner]

    first = by_block(np.cumsum([0, *counts[:-1]]).tolist())
    number, is_liquid = (
        np.arange(len(owner)) - first,
        by_block([it.shape == "liquid" for it in blocks]),
    )
    flow, row = (
        number * is_liquid,
        by_block([rows.first[it.shape] for it in blocks]) + number * ~is_liquid,
    )
    of = {key: column[row] for key, column in rows.columns.items()}
    of |= {name: by_block([getattr(it, name) for it in blocks]) for name in _SWITCHES}

    shape = of["kind"].astype(np.uint8)
    surface = by_block([get_args(Surface).index(it.surface) for it in blocks], np.uint8)
    is_dense = surface == OPAQUE
    unlit, lit = (
        by_block([[tile_ids.get(name, 0) for name in it.skins(is_lit)] for it in blocks])
        for is_lit in (False, True)
    )
    skins = np.where(of["unlit"][:, None], unlit, lit).astype(np.int32)
    own = np.take_along_axis(skins, np.minimum(of["skins"], len(SKINS) - 1), axis=1)
    light = by_block([it.light for it in blocks], np.uint8) * ~of["unlit"]
    has_lit_front = by_block([bool(it.lit and it.front) for it in blocks])

    liquid = by_block(
        [ids[it.name if it.shape == "liquid" else it.stands_in or "air"] for it in blocks]
    )
    liquid = np.where(of["wet"] & (shape != CUBE), ids.get("water", AIR), liquid).astype(np.uint16)
    fullest = by_block([it.spread + 1 for it in blocks])[liquid] * (liquid != AIR)
    level = np.where(flow > 0, flow, fullest).astype(np.uint8)
    table = BlockTable(
        shape=shape,
        surface=surface,
        solid=of["solid"],
        opaque=(shape == CUBE) & is_dense,
        seals=(of["seals"] * is_dense).astype(np.uint16),
        sealed=(of["closed"] * is_dense).astype(np.uint8),
        covers=(of["covers"] * is_dense).astype(np.uint16),
        light=light,
        glows=(np.where(has_lit_front, 1 << of["back"], _ALL_SIDES) * (light > 0)).astype(np.uint8),
        **{name: of[name] for name in _SWITCHES if name in BlockTable._fields},
        liquid=liquid,
        fullness=np.ceil(BRIMFUL * (level / np.maximum(fullest, 1))).astype(np.uint8),
        closed=of["closed"].astype(np.uint8),
        tiles=np.where(of["skins"] < len(SKINS), own, of["skins"] - len(SKINS)).astype(np.int32),
        tile_turns=of["tile_turns"].astype(np.uint8),
    )
    has_back = by_block([it.support == "back" for it in blocks])
    support = by_block([_SUPPORTS[it.support] for it in blocks]) | has_back << of["back"]
    rules = RuleTable(
        block=first.astype(np.uint16),
        support=support.astype(np.uint8),
        firm=of["firm"].astype(np.uint8),
        **{
            name: of[name]
            for name in (*_SWITCHES, "climbable", "paired", "bulky")
            if name in RuleTable._fields
        },
        dams=of["solid"] | of["can_be_wet"],
        level=level,
        source=(liquid != AIR) & (flow == 0),
        carpets=(table.sealed >> BOTTOM & 1 == 1) & ~of["bulky"],
    )
    rotated, mirrored = (
        np.tile(np.arange(KEEP + 1, dtype=np.uint16), (WALLS, 1)),
        np.arange(KEEP + 1, dtype=np.uint16),
    )
    rotated[:, : len(owner)] = (first + flow) + of["rotated"].T
    mirrored[: len(owner)] = first + flow + of["mirrored"]
    # Nothing joins leaves.
    sockets = np.where(of["foliage"], of["sockets"] & HOLDS, of["sockets"]).astype(np.uint16)
    joins = JoinTable(
        of["form"].astype(np.int32),
        of["rule"].astype(np.uint8),
        of["facing"].astype(np.uint8),
        of["upper"],
        sockets,
        rotated,
    )
    form_table = FormTable(rows.quad_starts, rows.quads, skins, rows.box_starts, rows.boxes)
    for column in (*table, *rules, *joins, *form_table, mirrored):
        column.flags.writeable = False
    return Tables(table, rules, joins, form_table, rows.forms, mirrored)
