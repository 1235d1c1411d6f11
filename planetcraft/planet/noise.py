"""Hashes, Perlin noise and splines.

Everything here keeps to + - * / sqrt floor and integer arithmetic, which give the same bits on
every CPU. A saved world's untouched land depends on that.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.jit import helper, inlined, unsigned
from planetcraft.planet.vectors import Vector, scaled

_Option = TypeVar("_Option")
_WORD = 0xFFFFFFFF
_STRIDE_X, _STRIDE_Y, _STRIDE_Z = 0x3C6EF373, 0x5BD1E995, 0x6A09E667
DEVIATION = 0.31
"""Of `perlin`."""
# A folded octave keeps the mean and the deviation of a plain one.
_CREST, _FOLD = 0.42, 1.67


class Fbm(NamedTuple):
    """Octaves of Perlin noise, each half as long as the one before."""

    seed: int
    wavelength: float
    octaves: int
    gain: float
    # Octaves longer than `knee` are at least this strong, so a huge planet varies at every scale.
    floor: float
    knee: float
    ridged: bool = False  # each octave is folded into crests


@inlined
def scramble(value: int) -> int:
    """Mix the low 32 bits of `value` into 32 well-spread bits."""
    value &= _WORD
    value = ((value ^ (value >> 16)) * 0x45D9F3B5) & _WORD
    value = ((value ^ (value >> 15)) * 0x2C9277B5) & _WORD
    return value ^ (value >> 16)


@inlined
def hash_point(seed: int, x: int, y: int, z: int) -> int:
    return scramble(seed ^ (x * _STRIDE_X) ^ (y * _STRIDE_Y) ^ (z * _STRIDE_Z))


@inlined
def chance(bits: int) -> float:
    """A hash as a number from 0 up to 1."""
    return bits / (_WORD + 1.0)


# In opposite pairs, so that the noise has no bias.
_GRADIENTS = np.array(
    [
        [sign * (3.2 * chance(scramble(3 * n + axis + 1)) - 1.6) for axis in range(3)]
        for n in range(128)
        for sign in (1, -1)
    ]
)


@inlined
def mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


@inlined
def smoothstep(start: float, end: float, value: float) -> float:
    t = min(max((value - start) / (end - start), 0.0), 1.0)
    return t * t * (3.0 - 2.0 * t)


@inlined
def _fade(t: float) -> float:
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0)


@inlined
def _gradient(corner: int) -> Vector:
    pick = ((corner ^ corner >> 17) & _WORD) * 0x2C9277B5 >> 24 & 255
    return _GRADIENTS[pick, 0], _GRADIENTS[pick, 1], _GRADIENTS[pick, 2]


@inlined
def _gradients(seed: int, i: int, j: int, k: int) -> tuple[Vector, ...]:
    """At the eight corners of a cell of the grid."""
    near, far = seed ^ i * _STRIDE_X, seed ^ (i + 1) * _STRIDE_X
    left, right, low, high = j * _STRIDE_Y, (j + 1) * _STRIDE_Y, k * _STRIDE_Z, (k + 1) * _STRIDE_Z
    return (
        _gradient(near ^ left ^ low),
        _gradient(far ^ left ^ low),
        _gradient(near ^ right ^ low),
        _gradient(far ^ right ^ low),
        _gradient(near ^ left ^ high),
        _gradient(far ^ left ^ high),
        _gradient(near ^ right ^ high),
        _gradient(far ^ right ^ high),
    )


@inlined
def _across(near: Vector, far: Vector, share: float, x: float, y: float, z: float) -> float:
    return mix(
        near[0] * x + near[1] * y + near[2] * z, far[0] * (x - 1.0) + far[1] * y + far[2] * z, share
    )


@inlined
def _in_cell(at: tuple[Vector, ...], x: float, y: float, z: float) -> float:
    u, v, w = _fade(x), _fade(y), _fade(z)
    below = mix(_across(at[0], at[1], u, x, y, z), _across(at[2], at[3], u, x, y - 1.0, z), v)
    z -= 1.0
    above = mix(_across(at[4], at[5], u, x, y, z), _across(at[6], at[7], u, x, y - 1.0, z), v)
    return mix(below, above, w)


@helper
def perlin(seed: int, x: float, y: float, z: float) -> float:
    """Gradient noise of wavelength 1, mostly within -1..1. It never repeats."""
    i, j, k = math.floor(x), math.floor(y), math.floor(z)
    return _in_cell(_gradients(seed, i, j, k), x - i, y - j, z - k)


@inlined
def _turned(x: float, y: float, z: float) -> Vector:
    """Turn and shift, so that no two octaves share a grid, nor any with the cube or the plain."""
    return (
        0.36 * x + 0.48 * y - 0.8 * z + 0.31,
        -0.8 * x + 0.6 * y + 0.73,
        0.48 * x + 0.64 * y + 0.6 * z + 0.17,
    )


@inlined
def _weight(wavelength: float, spacing: float) -> float:
    return 1.0 if wavelength >= 2.0 * spacing else wavelength / spacing - 1.0


@inlined
def _folded(noise: Fbm, value: float) -> float:
    return _CREST - _FOLD * abs(value) if noise.ridged else value


@inlined
def _next_octave(noise: Fbm, wavelength: float, amplitude: float) -> tuple[float, float]:
    wavelength, amplitude = 0.5 * wavelength, amplitude * noise.gain
    return wavelength, max(amplitude, noise.floor) if wavelength >= noise.knee else amplitude


@helper
def fbm(noise: Fbm, point: Vector, spacing: float) -> float:
    """Sum the octaves, fading those too fine for samples that lie `spacing` apart."""
    wavelength, amplitude, total = noise.wavelength, 1.0, 0.0
    x, y, z = scaled(point, 1.0 / wavelength)
    for octave in range(noise.octaves):
        if wavelength <= spacing:
            break
        x, y, z = _turned(x, y, z)
        value = perlin(noise.seed + octave * _STRIDE_Z, x, y, z)
        total += amplitude * _weight(wavelength, spacing) * _folded(noise, value)
        x, y, z = 2.0 * x, 2.0 * y, 2.0 * z
        wavelength, amplitude = _next_octave(noise, wavelength, amplitude)
    return total


@helper
def fbm_at_all(noise: Fbm, points: Floats, spacing: float, work: Floats, totals: Floats) -> None:
    """The same bits as `fbm`, for `points` as [axis, point]. `work` has that shape too.

    Neighbours mostly share a cell, and then its gradients, which makes this three times as fast.
    """
    wavelength, amplitude, (xs, ys, zs) = noise.wavelength, 1.0, (work[0], work[1], work[2])
    for at in range(len(totals)):
        point = points[0, at], points[1, at], points[2, at]
        (xs[at], ys[at], zs[at]), totals[at] = scaled(point, 0.5 * (1.0 / wavelength)), 0.0
    for octave in range(noise.octaves):
        if wavelength <= spacing:
            break
        for at in range(len(totals)):
            xs[at], ys[at], zs[at] = _turned(2.0 * xs[at], 2.0 * ys[at], 2.0 * zs[at])
        end, strength = 0, amplitude * _weight(wavelength, spacing)
        while end < len(totals):
            i, j, k, first = math.floor(xs[end]), math.floor(ys[end]), math.floor(zs[end]), end
            end += 1
            while end < len(totals) and _is_in_cell(work, unsigned(end), i, j, k):
                end += 1
            gradients = _gradients(noise.seed + octave * _STRIDE_Z, i, j, k)
            for index in range(first, end):
                one = unsigned(index)
                value = _in_cell(gradients, xs[one] - i, ys[one] - j, zs[one] - k)
                totals[one] += strength * _folded(noise, value)
        wavelength, amplitude = _next_octave(noise, wavelength, amplitude)


@inlined
def _is_in_cell(points: Floats, at: int, i: int, j: int, k: int) -> bool:
    x, y, z = points[0, at], points[1, at], points[2, at]
    return bool(i <= x < i + 1 and j <= y < j + 1 and k <= z < k + 1)


def octaves_of(noise: Fbm) -> Iterator[tuple[float, float]]:
    """The wavelength and amplitude of each, as `fbm` has them."""
    wavelength, amplitude = noise.wavelength, 1.0
    for _ in range(noise.octaves):
        yield wavelength, amplitude
        wavelength, amplitude = _next_octave(noise, wavelength, amplitude)


def spread_within(noise: Fbm, spacing: float) -> float:
    """The standard deviation, over a square that wide, about what `fbm` gives for the square."""
    parts = (it * min(spacing / wavelength, 1.0) for wavelength, it in octaves_of(noise))
    return DEVIATION * math.hypot(*parts)


@inlined
def spline(knots: Floats, x: float) -> float:
    """Interpolate rows of (x, y), sorted by x, and hold the end values beyond them."""
    low, high = 0, len(knots) - 1
    if x <= knots[low, 0]:
        return float(knots[low, 1])
    if x >= knots[high, 0]:
        return float(knots[high, 1])
    while high - low > 1:
        middle = (low + high) // 2
        if knots[middle, 0] <= x:
            low = middle
        else:
            high = middle
    share = (x - knots[low, 0]) / (knots[high, 0] - knots[low, 0])
    return mix(knots[low, 1], knots[high, 1], share)


@helper
def worley_masks(seed: int, x: float, y: float, z: float) -> tuple[float, float]:
    """Two masks that share one set of points, half each: 1 at a point, and 0 from 0.75 away."""
    i, j, k = math.floor(x - 0.5), math.floor(y - 0.5), math.floor(z - 0.5)
    even = odd = 0.75 * 0.75
    for corner in range(8):
        a, b, c = i + (corner & 1), j + (corner >> 1 & 1), k + (corner >> 2)
        bits = hash_point(seed, a, b, c)
        # Points keep to the middle half of their cells, so no other cell's can be within reach.
        dx = a + 0.25 + (bits & 255) / 512.0 - x
        dy = b + 0.25 + (bits >> 8 & 255) / 512.0 - y
        dz = c + 0.25 + (bits >> 16 & 255) / 512.0 - z
        if (a + b + c) & 1:
            odd = min(odd, dx * dx + dy * dy + dz * dz)
        else:
            even = min(even, dx * dx + dy * dy + dz * dz)
    return 1.0 - math.sqrt(even) / 0.75, 1.0 - math.sqrt(odd) / 0.75


class HashRandom:
    """A stream of chance that is the same in every version of Python."""

    def __init__(self, seed: int) -> None:
        self._state = scramble(seed)

    def roll(self) -> float:
        self._state += _STRIDE_X
        return chance(scramble(self._state))

    def around_one(self, spread: float) -> float:
        return 1.0 + spread * (2.0 * self.roll() - 1.0)

    def choice(self, options: Sequence[_Option]) -> _Option:
        return options[int(self.roll() * len(options))]
