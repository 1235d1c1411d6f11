"""Bakes a map of the clouds around the eye, for `shaders/cloud_march.frag` to march.

The map is made in the clouds' own frame, which drifts, so it lasts until the eye has moved on.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.planet.lattice import (
    Lattice,
    altitude_from_position,
    ground_from_position,
    is_round,
    up_at,
)
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.places import east_and_north
from planetcraft.render.context import Target
from planetcraft.render.frame import CLOUD_OCTAVES, NOISE_PERIOD, Frame
from planetcraft.render.programs import Programs, bind
from planetcraft.render.quality import Quality
from planetcraft.render.view import View

_WIND = 0.9  # metres a second
_LOWEST_BASE, _HIGHEST_BASE, _BASE_SHARE, _THICKNESS = 15.0, 88.0, 0.115, 0.3
_PUFF_AMPLITUDES = (1.0, 0.8, 0.55, 0.34, 0.2)
_WEATHER_STEP = 2.7


class _Map(NamedTuple):
    made_for: object
    middle: Floats  # at sea level, in the clouds' frame
    axes: Floats  # rows: right, ahead, up
    core: float  # half of the map's width covers this many metres from its middle
    target: Target


class CloudPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._map: _Map | None = None
        self._baked = False

    def prepare(self, frame: Frame, view: View, quality: Quality) -> None:
        lattice, base = view.lattice, _base(view.lattice)
        turn, shift = np.eye(3), np.array([_WIND * view.seconds, 0, 0])
        if is_round(lattice):
            angle = _WIND * view.seconds / lattice.radius
            turn[:2, :2] = (math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))
            shift *= 0
        eye = turn @ view.eye - shift
        ground = np.array(ground_from_position(lattice, tuple(eye)))
        core = min(
            3 * base + abs(altitude_from_position(lattice, view.eye)), 1.5 * lattice.radius or 1e9
        )
        made_for, known = (lattice, view.weather, quality), self._map
        if (
            view.still
            or known is None
            or known.made_for != made_for
            or math.dist(known.middle, ground) > 0.25 * core
            or not 0.7 < known.core / core < 1.4
        ):
            axes = np.array(
                [*east_and_north(lattice, tuple(ground)), up_at(lattice, tuple(ground))]
            )
            target = Target(self._programs.gl, (quality.cloud_texels,) * 2, channels=1)
            known = self._map = _Map(made_for, ground, axes, core, target)
            self._baked = False
        right, ahead, up = known.axes @ turn
        frame.set(
            cloud_right=right,
            cloud_ahead=ahead,
            cloud_up=up,
            cloud_offset=(*(known.axes @ (eye - known.middle))[:2], known.core),
            cloud_veil=veil(view, quality),
            cloud_base=base,
            cloud_top=base * (1 + _THICKNESS),
            cloud_sight=16 * base + 30 * max(altitude_from_position(lattice, view.eye) - base, 0),
        )

    def draw(self, view: View) -> None:
        assert self._map
        if not self._baked:
            self._bake(self._map, view)
            self._baked = True
        bind("cloud_map", self._map.target.texture)

    def _bake(self, known: _Map, view: View) -> None:
        wavelengths, amplitudes = np.array(_octaves(view.lattice)).T
        seeded = np.random.default_rng(view.weather.seed).uniform(
            0, NOISE_PERIOD, (len(amplitudes), 3)
        )
        origins = (known.middle / wavelengths[:, None] + seeded) % NOISE_PERIOD
        unused = (0, CLOUD_OCTAVES - len(amplitudes))
        self._programs.fill(
            known.target.framebuffer,
            "cloud_map",
            map_axes=tuple(known.axes.flat),
            map_core=known.core,
            map_texels=known.target.texture.width,
            threshold=NormalDist().inv_cdf(min(max(1 - view.weather.cloud_cover, 1e-3), 1 - 1e-3)),
            octave_count=len(amplitudes),
            octaves=list(map(tuple, np.pad(np.c_[origins, 1 / wavelengths], (unused, (0, 0))))),
            amplitudes=list(np.pad(amplitudes, unused)),
        )


def veil(view: View, quality: Quality) -> float:
    """How much clouds cover land that is behind them. Low quality lets peaks stand in front."""
    if quality.polished:
        return 1.0
    base = _base(view.lattice)
    return smoothstep(0.7 * base, base, altitude_from_position(view.lattice, view.eye))


def _base(lattice: Lattice) -> float:
    return (
        min(max(_BASE_SHARE * lattice.radius, _LOWEST_BASE), _HIGHEST_BASE)
        if lattice.size
        else 72.0
    )


def _octaves(lattice: Lattice) -> list[tuple[float, float]]:
    """Wavelengths and amplitudes: puffs that suit the layer, then weather that suits the planet."""
    puff = 1.6 * _base(lattice)
    octaves = [(puff / 2.1**index, amplitude) for index, amplitude in enumerate(_PUFF_AMPLITUDES)]
    wavelength, amplitude = 0.5 * lattice.radius or 6 * puff, 0.7
    while wavelength > 1.8 * puff and len(octaves) < CLOUD_OCTAVES:
        octaves.append((wavelength, amplitude))
        wavelength, amplitude = wavelength / _WEATHER_STEP, max(0.75 * amplitude, 0.24)
    return octaves
