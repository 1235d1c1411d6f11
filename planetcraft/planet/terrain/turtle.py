"""Rewrites an L-system, and walks the result with a turtle in three dimensions."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from planetcraft.content.terrain.values import LSystem
from planetcraft.errors import PlanetcraftError
from planetcraft.planet.noise import HashRandom
from planetcraft.planet.vectors import Vector, advanced, cross, scaled

_LONGEST_WORD = 20_000
_GOLDEN_TURN = 137.5


class Turtle(NamedTuple):
    at: Vector
    heading: Vector
    left: Vector
    size: float = 1.0
    stroke: int = -1
    """The number of the last `F` that led here."""


class Mark(NamedTuple):
    symbol: str  # F or L
    before: Turtle
    after: Turtle


def rewritten(system: LSystem, random: HashRandom) -> str:
    word = system.axiom
    for _ in range(system.depth):
        word = "".join(random.choice(system.rules.get(symbol, (symbol,))) for symbol in word)
        if len(word) > _LONGEST_WORD:
            raise PlanetcraftError(
                f"the L-system {system.axiom!r} grows past {_LONGEST_WORD:,} symbols"
            )
    return word


def walk(system: LSystem, random: HashRandom, turtle: Turtle) -> Iterator[Mark]:
    branches, strokes = [], 0
    for symbol in rewritten(system, random):
        before, varied = turtle, random.around_one(system.wobble)
        heading, left, back = turtle.heading, turtle.left, cross(turtle.heading, turtle.left)
        angle = system.angle * varied * (-1 if symbol in "-^" else 1)
        if symbol == "F":
            turtle = turtle._replace(
                at=advanced(turtle.at, heading, system.step * varied), stroke=strokes
            )
            strokes += 1
        elif symbol in "+-":
            heading, left = _turned(heading, left, angle)
            turtle = turtle._replace(heading=heading, left=left)
        elif symbol in "&^":
            turtle = turtle._replace(heading=_turned(heading, back, angle)[0])
        elif symbol in "/%":
            turtle = turtle._replace(
                left=_turned(left, back, 90.0 if symbol == "/" else _GOLDEN_TURN * varied)[0]
            )
        elif symbol == "!":
            turtle = turtle._replace(size=turtle.size * system.shrink)
        elif symbol == "[":
            branches.append(turtle)
        elif symbol == "]" and not branches:
            raise PlanetcraftError(
                f"the L-system {system.axiom!r} ends a branch that it never began"
            )
        elif symbol == "]":
            turtle = branches.pop()
        if symbol in "FL":
            yield Mark(symbol, before, turtle)


def _turned(first: Vector, second: Vector, degrees: float) -> tuple[Vector, Vector]:
    """Turn a pair of axes in their plane, from the first towards the second."""
    # A power series, since one C library's sine differs from another's in the last bit.
    angle = ((degrees + 180.0) % 360.0 - 180.0) * (math.pi / 180.0)
    sine, cosine, term = 0.0, 0.0, 1.0
    for power in range(0, 24, 2):
        cosine, term = cosine + term, term * angle / (power + 1)
        sine, term = sine + term, -term * angle / (power + 2)
    return advanced(scaled(first, cosine), second, sine), advanced(
        scaled(second, cosine), first, -sine
    )
