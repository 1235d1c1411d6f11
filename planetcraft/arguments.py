"""Checks the values that scripts pass in, and names the one that is wrong."""

import math
import operator
import os
from collections.abc import Container, Iterable
from numbers import Real
from pathlib import Path
from typing import Any

from planetcraft.errors import PlanetcraftError

# Farther than any flight or flat world reaches, and still exact to a millimetre.
FARTHEST = 2.0**40
FilePath = str | os.PathLike[str]


def whole(name: str, value: Any, allowed: Container[int], described: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or number not in allowed:
        raise PlanetcraftError(f"{name} must be {described}, not {value!r}")
    return number


def real(name: str, value: Any, low: float = -FARTHEST, high: float = FARTHEST) -> float:
    if not (isinstance(value, Real) and low <= value <= high):  # type: ignore[operator]
        raise PlanetcraftError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)


def several(name: str, value: Any, count: int) -> tuple[Any, ...]:
    parts = tuple(value) if isinstance(value, Iterable) else ()
    if len(parts) != count:
        raise PlanetcraftError(f"{name} must be {count} numbers, not {value!r}")
    return parts


def vector(name: str, value: Any) -> tuple[float, float, float]:
    x, y, z = (real(f"each part of {name}", part) for part in several(name, value, 3))
    return x, y, z


def direction(value: Any) -> tuple[float, float, float]:
    x, y, z = vector("direction", value)
    if (size := math.hypot(x, y, z)) == 0:
        raise PlanetcraftError("direction must not be zero")
    return x / size, y / size, z / size


def path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value) or not Path(value).name:
        raise PlanetcraftError(f"path must be the name of a file, not {value!r}")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path.expanduser raises for "~name")
