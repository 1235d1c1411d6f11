"""Bakes a map of the clouds around the eye, for `shaders/cloud_march.frag` to march.

The map is made in the clouds' own frame, which drifts, so it lasts until the eye has moved on.
"""

import math
from statistics import NormalDist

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
from planetcraft.render.gl.context import Target
from planetcraft.render.gl.programs import Programs, bind
from planetcraft.render.gl.uniforms import CLOUD_OCTAVES, NOISE_PERIOD, FrameUniforms
from planetcraft.render.quality import Quality
from planetcraft.render.view import View

_WIND = 0.9  # metres a second
_LOWEST_BASE, _HIGHEST_BASE, _BASE_SHARE, _THICKNESS = 15.0, 88.0, 0.115, 0.3
_PUFF_AMPLITUDES = (1.0, 0.8, 0.55, 0.34, 0.2)
_WEATHER_STEP = 2.7
_FRAMES_TO_BAKE = 8


class _Map:
    """Made in the clouds' frame around `middle`. Half of its width covers `core` metres."""

    def __init__(
        self, programs: Programs, view: View, texels: int, middle: Floats, core: float
    ) -> None:
        self._programs, self.middle, self.core = programs, middle, core
        self.made_for = view.lattice, view.weather, texels
        self.axes = np.array(
            [*east_and_north(view.lattice, tuple(middle)), up_at(view.lattice, tuple(middle))]
        )
        self.target, self.rows_left = Target(programs.gl, (texels, texels), channels=1), texels

    def bake(self, rows: int) -> None:
        (lattice, weather, texels), first = self.made_for, max(self.rows_left - rows, 0)
        wavelengths, amplitudes = np.array(_octaves(lattice)).T
        seeded = np.random.default_rng(weather.seed).uniform(0, NOISE_PERIOD, (len(amplitudes), 3))
        origins = (self.middle / wavelengths[:, None] + seeded) % NOISE_PERIOD
        unused = (0, CLOUD_OCTAVES - len(amplitudes))
        self._programs.fill(
            self.target.framebuffer,
            "cloud_map",
            within=[(0, first, texels, self.rows_left - first)],
            map_axes=tuple(self.axes.flat),
            map_core=self.core,
            map_texels=texels,
            threshold=NormalDist().inv_cdf(min(max(1 - weather.cloud_cover, 1e-3), 1 - 1e-3)),
            octave_count=len(amplitudes),
            octaves=list(map(tuple, np.pad(np.c_[origins, 1 / wavelengths], (unused, (0, 0))))),
            amplitudes=list(np.pad(amplitudes, unused)),
        )
        self.rows_left = first


class CloudPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._map: _Map | None = None
        self._next: _Map | None = None

    @property
    def is_baking(self) -> bool:
        return self._next is not None

    def prepare(self, uniforms: FrameUniforms, view: View, quality: Quality) -> None:
        lattice, base = view.lattice, _base(view.lattice)
        turn, shift = np.eye(3), np.array([_WIND * view.seconds, 0, 0])
        if is_round(lattice):
            angle = _WIND * view.seconds / lattice.radius
            turn[:2, :2] = (math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))
            shift *= 0
        eye, altitude = turn @ view.eye - shift, altitude_from_position(lattice, view.eye)
        ground = np.array(ground_from_position(lattice, tuple(eye)))
        core = min(3 * base + abs(altitude), 1.5 * lattice.radius or math.inf)
        known = self._choose_map(view, quality.cloud_texels, ground, core)
        right, ahead, up = (known.axes @ turn).tolist()
        uniforms.set(
            cloud_right=right,
            cloud_ahead=ahead,
            cloud_up=up,
            cloud_offset=(*(known.axes @ (eye - known.middle))[:2], known.core),
            cloud_veil=veil(view, quality),
            cloud_base=base,
            cloud_top=base * (1 + _THICKNESS),
            cloud_sight=16 * base + 30 * max(altitude - base, 0),
        )

    def forget(self) -> None:
        self._map = self._next = None

    def draw(self, in_part: bool) -> None:
        """`in_part` is only to run the shader, and leaves a map that must be forgotten."""
        assert self._map
        texels = self._map.target.texture.height
        if self._map.rows_left:
            self._map.bake(1 if in_part else texels)
        elif self._next:
            self._next.bake(-(-texels // _FRAMES_TO_BAKE))

    def bind(self) -> None:
        assert self._map
        bind("cloud_map", self._map.target.texture)

    def _choose_map(self, view: View, texels: int, ground: Floats, core: float) -> _Map:
        """The map in use serves until the next, which is baked over several frames, is whole."""
        if self._next and not self._next.rows_left:
            self._map, self._next = self._next, None
        known = self._map
        # After a teleport the old map would show other clouds, and blurred ones.
        is_near = known and math.dist(known.middle, ground) < max(core, known.core)
        if view.still or not (
            known and is_near and known.made_for == (view.lattice, view.weather, texels)
        ):
            known = self._map = _Map(self._programs, view, texels, ground, core)
            self._next = None
        suits = math.dist(known.middle, ground) < 0.25 * core and 0.7 < known.core / core < 1.4
        if not suits and self._next is None:
            self._next = _Map(self._programs, view, texels, ground, core)
        return known


def veil(view: View, quality: Quality) -> float:
    """How much clouds cover land that is behind them. Low quality lets peaks stand in front."""
    if quality.polished:
        return 1.0
    base = _base(view.lattice)
    return smoothstep(0.7 * base, base, altitude_from_position(view.lattice, view.eye))


def clearance(view: View) -> float:
    """Metres from the eye to the nearest that a cloud could be."""
    base, altitude = _base(view.lattice), altitude_from_position(view.lattice, view.eye)
    return max(base - altitude, altitude - base * (1 + _THICKNESS), 0.0)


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
