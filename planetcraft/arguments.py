"""Checks the values that scripts pass in, and names the one that is wrong."""

import math
import operator
import os
import reprlib
from collections.abc import Collection, Container
from contextlib import suppress
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

from planetcraft.errors import PlanetcraftError

# Farther than any flight or flat world reaches, and still exact to a millimetre.
FARTHEST = 2.0**40
FilePath = str | os.PathLike[str]


class _Repr(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print a very long one.
        return repr(x) if abs(x) < 10**40 else f"a number of {x.bit_length():,} bits"


def shown(value: object) -> str:
    """A value for a message, on one short line whatever it is."""
    brief = _Repr()
    brief.maxstring = brief.maxother = 80
    return " ".join(brief.repr(value).splitlines())


def whole(name: str, value: Any, allowed: Container[int], described: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or number not in allowed:
        raise PlanetcraftError(f"{name} must be {described}, not {shown(value)}")
    return number


def real(name: str, value: Any, low: float = -FARTHEST, high: float = FARTHEST) -> float:
    number = math.nan
    with suppress(OverflowError):
        number = float(value) if isinstance(value, Real) else number
    if not low <= number <= high:
        raise PlanetcraftError(
            f"{name} must be a number from {low:g} to {high:g}, not {shown(value)}"
        )
    return number


def switch(name: str, value: Any) -> bool:
    try:
        return bool(value)
    except (TypeError, ValueError):
        raise PlanetcraftError(f"{name} must be true or false, not {shown(value)}") from None


def one_of(name: str, value: Any, allowed: Collection[str]) -> str:
    if not (isinstance(value, str) and value in allowed):
        raise PlanetcraftError(f"{name} must be one of {', '.join(allowed)}, not {shown(value)}")
    return str(value)


def several(name: str, value: Any, count: int) -> tuple[Any, ...]:
    parts: tuple[Any, ...] = ()
    with suppress(TypeError):
        parts = tuple(islice(value, count + 1))
    if len(parts) != count:
        raise PlanetcraftError(f"{name} must be {count} numbers, not {shown(value)}")
    return parts


def vector(name: str, value: Any) -> tuple[float, float, float]:
    x, y, z = (real(f"each part of {name}", part) for part in several(name, value, 3))
    return x, y, z


def direction(value: Any) -> tuple[float, float, float]:
    x, y, z = vector("direction", value)
    if (longest := max(abs(x), abs(y), abs(z))) == 0:
        raise PlanetcraftError("direction must not be zero")
    if longest < 1e-300:  # too few digits are left down there to divide by its length
        x, y, z = x / longest, y / longest, z / longest
    size = math.hypot(x, y, z)
    return x / size, y / size, z / size


def path(value: Any) -> Path:
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(Path(value)) and Path(value).name:
            return Path(os.path.expanduser(value))  # noqa: PTH111 (Path's raises for "~name")
    raise PlanetcraftError(f"path must be the name of a file, not {shown(value)}")
