"""The kinds of value that every part of a recipe is made of."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from planetcraft.content.files import Entry

Positive = Annotated[float, Meta(gt=0, le=1e9)]
Length = Annotated[float, Meta(ge=0, le=64)]
Share = Annotated[float, Meta(ge=0, le=1)]
Layer = Annotated[int, Meta(ge=0, le=255)]
Range = tuple[float, float]
Knots = Annotated[tuple[Range, ...], Meta(min_length=2)]
Names = Annotated[tuple[str, ...], Meta(min_length=1)]
Field = Literal[
    "altitude", "inland", "uplift", "warmth", "moisture", "town", "grove", "ragged", "woods"
]
ANYWHERE = (-1e9, 1e9)


class HasSplines(Entry, frozen=True):
    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            knots = getattr(self, name)
            is_spline = isinstance(knots, tuple) and knots and isinstance(knots[0], tuple)
            if is_spline and any(a[0] >= b[0] for a, b in pairwise(knots)):
                raise ValueError(f"the points of {name} must be in rising order")


class Noise(Entry, frozen=True):
    wavelength: Positive
    finest: Annotated[float, Meta(ge=1)]
    gain: Share = 0.5
    grows: bool = False
    floor: Share = 0.0
    longest: Positive = 1e9
    ridged: bool = False


class LSystem(Entry, frozen=True):
    axiom: str
    angle: float
    step: Length
    rules: dict[Annotated[str, Meta(min_length=1, max_length=1)], Names] = {}  # noqa: RUF012
    depth: Annotated[int, Meta(ge=0, le=64)] = 0
    shrink: Share = 1.0
    wobble: Share = 0.25
