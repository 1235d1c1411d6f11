"""The shapes of `assets/shapes.toml`: the states of each, and the forms of each state."""

from collections.abc import Iterator, Mapping
from importlib.resources.abc import Traversable
from itertools import product
from types import MappingProxyType
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, field

from planetcraft.content.blocks.forms import (
    SHEET,
    Bounds,
    Form,
    Point,
    Quad,
    face_of,
    shows_face,
    turned_box,
)
from planetcraft.content.files import Entry, read_toml
from planetcraft.content.sides import BOTTOM, FINE, TOP, WALLS
from planetcraft.errors import PlanetcraftError

Value = int | str | bool
Values = Mapping[str, Value]
Joins = Literal["none", "fence", "gate", "wall", "pane", "stairs", "lean"]
STAIR_CORNERS = "straight", "outer_left", "outer_right", "inner_left", "inner_right"
# The number of a form among those of its state has a bit for each joined side, and these.
TALL, NO_POST = 16, 32
_FORM_COUNTS = {
    "fence": 16,
    "pane": 16,
    "wall": 64,
    "stairs": len(STAIR_CORNERS),
    "lean": 1 + WALLS,
}
_TIPS = {"level": 0, "up": 1, "down": 3}
_OTHER_HAND = {"left": "right", "right": "left"}
_Reach = Annotated[int, Meta(ge=-FINE, le=2 * FINE)]


class Part(Entry, frozen=True):
    box: tuple[_Reach, _Reach, _Reach, _Reach, _Reach, _Reach] | None = None
    sheet: tuple[Point, Point, Point, Point] | None = None
    when: dict[str, Value | list[Value]] = field(default_factory=dict)
    arm: bool = False
    capped: bool = True
    tile: str | None = None
    top: str | None = None
    left: Annotated[int, Meta(ge=0, lt=WALLS)] | None = None
    drawn: bool = True
    solid: bool = True
    aimed: bool = True
    glows: bool = True

    def __post_init__(self) -> None:
        if (self.box is None) == (self.sheet is None):
            raise ValueError("a part has either a box or a sheet")

    def is_in(self, values: Values) -> bool:
        return all(
            values.get(key) in (wanted if isinstance(wanted, list) else [wanted])
            for key, wanted in self.when.items()
        )


class ShapeEntry(Entry, frozen=True):
    """One entry of the file, whose header explains each key."""

    parts: tuple[Part, ...]
    properties: tuple[str, ...] = ()
    values: dict[str, tuple[Value, ...]] = field(default_factory=dict)
    flips: bool = False
    upright: bool = False
    lies_along: bool = False
    joins: Joins = "none"
    leans_as: str | None = None
    placed: Literal["away", "toward", "against", "outward"] = "away"
    pair: tuple[str, Annotated[int, Meta(ge=0, le=TOP)]] | None = None
    use: Literal["none", "open", "lit", "write", "press", "plant"] = "none"
    climbable: bool = False
    flat: bool = False
    drawn_as: Literal["boxes", "liquid", "plant"] = "boxes"


class _ShapeFile(Entry, frozen=True):
    properties: dict[str, tuple[Value, ...]]
    shapes: dict[str, ShapeEntry]


class Variant(NamedTuple):
    """One state of a shape, whatever its material."""

    values: Values
    suffix: str  # of its name: each property that differs from its default
    forms: tuple[Form, ...]


class Shape:
    def __init__(self, name: str, file: _ShapeFile) -> None:
        self.name, self.entry, self._file = name, file.shapes[name], file
        known = file.properties | self.entry.values
        if unknown := [key for key in self.entry.properties if key not in known]:
            raise PlanetcraftError(f"shapes.toml has no property named {unknown[0]!r}")
        if self.entry.joins == "lean" and self.entry.leans_as not in file.shapes:
            raise PlanetcraftError(f"shapes.toml has no shape named {self.entry.leans_as!r}")
        self.properties = {key: known[key] for key in self.entry.properties}
        self._numbers = {it: n for n, it in enumerate(product(*self.properties.values()))}
        self._baked: dict[tuple[object, ...], tuple[Form, ...]] = {}
        self.variants = tuple(
            self._variant(dict(zip(self.properties, it, strict=True))) for it in self._numbers
        )

    def number_of(self, values: Values) -> int:
        """Values for properties that it lacks are passed over."""
        return self._numbers[tuple(values.get(key, its[0]) for key, its in self.properties.items())]

    def turned(self, values: Values, turns: int) -> int:
        axis = values.get("axis", "up")
        axis = {"i": "j", "j": "i"}.get(str(axis), axis) if turns % 2 else axis
        return self.number_of(
            {**values, "facing": (facing_of(values) + turns) % WALLS, "axis": axis}
        )

    def mirrored(self, values: Values) -> int:
        """With +i and -i changed over."""
        swapped = {key: _OTHER_HAND.get(str(it), it) for key, it in values.items()}
        return self.number_of(swapped | {"facing": (2 - facing_of(values)) % WALLS})

    def _variant(self, values: dict[str, Value]) -> Variant:
        listed = ",".join(
            f"{key}={str(it).lower()}"
            for key, it in values.items()
            if it != self.properties[key][0]
        )
        key = tuple(it for name, it in values.items() if name != "wet")
        if key not in self._baked:
            self._baked[key] = tuple(self._forms(values))
        return Variant(MappingProxyType(values), listed and f"[{listed}]", self._baked[key])

    def _forms(self, values: Values) -> Iterator[Form]:
        entry, axis = self.entry, values.get("axis", "up")
        if facing := facing_of(values):
            unturned = self._baked[tuple({**values, "facing": 0}[k] for k in values if k != "wet")]
            yield from (form.turned(facing) for form in unturned)
            return
        tips = (
            3 if axis != "up" else 0 if entry.upright else _TIPS[str(values.get("tilt", "level"))]
        )
        for number in range(_FORM_COUNTS.get(entry.joins, 1)):
            if entry.leans_as and number:
                yield _bake(self._file.shapes[entry.leans_as], values, 0).turned(number - 1)
            else:
                form = _bake(entry, values, number)
                yield form.turned(axis == "j", tips + 3 * entry.lies_along)


def read_shapes(folder: Traversable) -> Mapping[str, Shape]:
    file = read_toml(folder / "shapes.toml", _ShapeFile)
    return MappingProxyType({name: Shape(name, file) for name in file.shapes})


def facing_of(values: Values) -> int:
    return int(values.get("facing", 0))


def back_of(values: Values) -> int:
    """The side that its facing and tilt point to, or that it hangs from or stands on."""
    if "hanging" in values:
        return TOP if values["hanging"] else BOTTOM
    return {"up": TOP, "down": BOTTOM}.get(str(values.get("tilt")), facing_of(values))


def _bake(entry: ShapeEntry, values: Values, number: int) -> Form:
    joined = {"tall": bool(number & TALL), "post": not number & NO_POST}
    values = {**values, **joined, "corner": STAIR_CORNERS[number % len(STAIR_CORNERS)]}
    parts = [part for part in entry.parts if part.is_in(values)]
    is_flipped, is_mirrored = (
        entry.flips and values["half"] == "top",
        values.get("hinge") == "right",
    )
    boxes = [
        (part, wall, turned_box(_reflected(part.box, is_mirrored, is_flipped), wall))
        for part in parts
        for wall in range(WALLS)
        if part.box and (number >> wall & 1 if part.arm else wall == 0)
    ]
    drawn = tuple(box for part, _, box in boxes if part.drawn)
    quads = [Quad(it.sheet, SHEET, it.tile or "tile", it.glows) for it in parts if it.sheet]
    for (part, wall, box), side in product(boxes, range(6)):
        if part.drawn and (part.capped or side != wall) and shows_face(box, side, drawn):
            left = None if part.left is None else -part.left % WALLS if is_mirrored else part.left
            # Seen from outside, a wall's left edge is on the side that comes before it.
            is_reversed = side < WALLS and left == (side + 1) % WALLS
            quads.append(Quad(face_of(box, side), side, _skin(part, side), part.glows, is_reversed))
    solid = tuple(box for part, _, box in boxes if part.solid)
    return Form(tuple(quads), solid, tuple(box for part, _, box in boxes if part.aimed), drawn)


def _skin(part: Part, side: int) -> str:
    usual = ("front", "tile", "tile", "tile", "bottom", "top")[side]
    return (side >= WALLS and part.top) or part.tile or usual


def _reflected(box: Bounds, across: bool, upside_down: bool) -> Bounds:
    a, b, c, d, e, f = box
    b, e = (FINE - e, FINE - b) if across else (b, e)
    c, f = (FINE - f, FINE - c) if upside_down else (c, f)
    return a, b, c, d, e, f
