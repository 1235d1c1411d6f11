"""Bakes a map of the clouds around the eye, to be marched or, from far above, drawn as a sheet.

The map is made in the clouds' own frame, which drifts, so it lasts until the eye has moved on.
"""

import math
from statistics import NormalDist

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import (
    Lattice,
    altitude_from_position,
    ground_from_position,
    is_round,
    up_at,
)
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.places import east_and_north
from planetcraft.render.gl.context import Rectangle, Size, Target, shrunk
from planetcraft.render.gl.programs import Programs, bind
from planetcraft.render.gl.uniforms import CLOUD_OCTAVES, CYCLONES, NOISE_PERIOD, FrameUniforms
from planetcraft.render.quality import Quality
from planetcraft.render.view import View

_WIND = 0.14  # metres a second, times the root of the clouds' height
_PUFF_AMPLITUDES = (1.0, 0.8, 0.55, 0.36, 0.24, 0.16)
# Longer octaves make cloudy and clear regions. They start at a share of the radius.
_WIDEST_REGION, _REGION_STEP = 0.55, 2.15
_WIDEST_BANK = 30  # in puffs
# A planet has cyclones if it is this many puffs in radius.
_ROOM_FOR_CYCLONES, _SHORTEST_WOUND = 8, 0.04
# The sheet takes over between these heights above the layer, in its thicknesses.
_SHEET_BEGINS, _SHEET_ALONE = 9, 13
_FRAMES_TO_BAKE = 12
_FAR_BELOW = 1e9


class _Map:
    """Made in the clouds' frame around `middle`. Half of its width covers `core` metres."""

    def __init__(
        self, programs: Programs, view: View, texels: int, middle: Floats, core: float
    ) -> None:
        self._programs, self.middle, self.core = programs, middle, core
        self.made_for, self.texels = (view.lattice, view.clouds), texels
        self.axes = np.array(
            [*east_and_north(view.lattice, tuple(middle)), up_at(view.lattice, tuple(middle))]
        )
        self.target, self.rows_left = Target(programs.gl, (texels, texels)), texels

    def bake(self, rows: int) -> None:
        (lattice, clouds), first = self.made_for, max(self.rows_left - rows, 0)
        random, octaves = np.random.default_rng(clouds.seed), _octaves(lattice)
        wavelengths, unused = octaves[:, :1], ((0, CLOUD_OCTAVES - len(octaves)), (0, 0))
        seeded = random.uniform(0, NOISE_PERIOD, (len(octaves), 3))
        origins = (self.middle / wavelengths + seeded) % NOISE_PERIOD
        self._programs.fill(
            self.target.framebuffer,
            "cloud_map",
            within=[(0, first, self.texels, self.rows_left - first)],
            map_axes=tuple(self.axes.flat),
            map_core=self.core,
            map_texels=self.texels,
            threshold=NormalDist().inv_cdf(min(max(1 - clouds.cover, 1e-3), 1 - 1e-3)),
            puff_deviation=np.linalg.norm(octaves[:, 3]),
            octave_count=len(octaves),
            octaves=list(map(tuple, np.pad(np.c_[origins, 1 / wavelengths], unused))),
            weights=list(map(tuple, np.pad(octaves[:, 1:], unused))),
            cyclone_count=CYCLONES * bool(octaves[:, 4].any()),
            cyclones=list(map(tuple, _cyclones(random))),
        )
        self.rows_left = first


class CloudPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._map: _Map | None = None
        self._next: _Map | None = None
        self._texels_a_frame = 0

    @property
    def is_baking(self) -> bool:
        return self._next is not None

    def prepare(self, uniforms: FrameUniforms, view: View, quality: Quality) -> None:
        lattice, (base, top, _), sheet = view.lattice, cloud_layer(view.lattice), sheet_share(view)
        drift = _WIND * math.sqrt(base) * view.seconds
        turn, shift = np.eye(3), np.array([drift, 0, 0])
        if is_round(lattice):
            angle = drift / lattice.radius
            turn[:2, :2] = (math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))
            shift *= 0
        eye, altitude = turn @ view.eye - shift, altitude_from_position(lattice, view.eye)
        ground = np.array(ground_from_position(lattice, tuple(eye)))
        core = min(3 * base + abs(altitude), 0.8 * lattice.radius or math.inf)
        texels = quality.cloud_sheet_texels if sheet else quality.cloud_texels
        known = self._choose_map(view, texels, ground, core)
        self._texels_a_frame = quality.cloud_texels**2 // _FRAMES_TO_BAKE
        right, ahead, up = (known.axes @ turn).tolist()
        uniforms.set(
            cloud_right=right,
            cloud_ahead=ahead,
            cloud_up=up,
            cloud_offset=(*(known.axes @ (eye - known.middle))[:2], known.core),
            cloud_veil=veil(view, quality),
            cloud_base=base,
            cloud_top=top,
            cloud_sheet=sheet,
            cloud_sight=16 * base + 30 * max(altitude - base, 0),
        )

    def forget(self) -> None:
        self._map = self._next = None

    def draw(self, in_part: bool) -> None:
        """`in_part` is only to run the shader, and leaves a map that must be forgotten."""
        assert self._map
        if self._map.rows_left:
            self._map.bake(1 if in_part else self._map.texels)
        elif self._next:
            self._next.bake(self._texels_a_frame // self._next.texels)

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
        if view.still or not (known and is_near and known.made_for == (view.lattice, view.clouds)):
            known = self._map = _Map(self._programs, view, texels, ground, core)
            self._next = None
        suits = math.dist(known.middle, ground) < 0.25 * core and 0.7 < known.core / core < 1.4
        if not (suits and known.texels == texels) and self._next is None:
            self._next = _Map(self._programs, view, texels, ground, core)
        return known


class CloudSheet:
    """Lies over the marched clouds, and then stands in for them where the land is lit."""

    def __init__(self, programs: Programs) -> None:
        self._programs, self._target = programs, Target(programs.gl, (1, 1), kind="f2")

    def draw(self, screen: Size, quality: Quality, within: list[Rectangle] | None) -> None:
        if (size := shrunk(screen, 1 if quality.polished else 2)) != self._target.texture.size:
            self._target = Target(self._programs.gl, size, kind="f2")
        self._programs.fill(self._target.framebuffer, "cloud_sheet", within=within)

    def bind(self) -> None:
        bind("cloud_view", self._target.texture)


def set_no_clouds(uniforms: FrameUniforms) -> None:
    """For a body that has none. They shade nothing, so its land needs no shaders of its own."""
    uniforms.set(
        cloud_base=-_FAR_BELOW, cloud_offset=(0.0, 0.0, 1.0), overcast=0.0, falling=(0.0, 0.0)
    )


def sheet_share(view: View) -> float:
    """From 0 where the clouds are marched, to 1 where they are only a sheet."""
    base, top, _ = cloud_layer(view.lattice)
    above = altitude_from_position(view.lattice, view.eye) - top
    return smoothstep(_SHEET_BEGINS, _SHEET_ALONE, above / (top - base))


def veil(view: View, quality: Quality) -> float:
    """How much clouds cover land that is behind them. Low quality lets peaks stand in front."""
    if quality.polished:
        return 1.0
    base, altitude = cloud_layer(view.lattice).base, altitude_from_position(view.lattice, view.eye)
    return smoothstep(0.7 * base, base, altitude)


def is_under_clouds(view: View) -> bool:
    return altitude_from_position(view.lattice, view.eye) < cloud_layer(view.lattice).base


def clearance(view: View) -> float:
    """Metres from the eye to the nearest that a cloud could be."""
    base, top, _ = cloud_layer(view.lattice)
    altitude = altitude_from_position(view.lattice, view.eye)
    return max(base - altitude, altitude - top, 0.0)


def _octaves(lattice: Lattice) -> Floats:
    """Rows of a wavelength and the four weights that `cloud_map.frag` has for it."""
    puff = cloud_layer(lattice).puff
    swirls = lattice.radius > _ROOM_FOR_CYCLONES * puff
    rows: list[tuple[float, float]] = []
    wavelength = _WIDEST_REGION * lattice.radius or 14 * puff
    # With more octaves below it, the longest has to be stronger to show.
    amplitude = min(0.2 * math.log2(wavelength / puff) + 0.7, 1.9) if swirls else 0.7
    while wavelength > 1.4 * puff and len(rows) + len(_PUFF_AMPLITUDES) < CLOUD_OCTAVES:
        rows.append((wavelength, amplitude))
        wavelength, amplitude = wavelength / _REGION_STEP, max(0.8 * amplitude, 0.66)
    rows += [(puff / 2.1**index, each) for index, each in enumerate(_PUFF_AMPLITUDES)]
    wavelengths, amplitudes = np.array(rows).T
    # Short waves stay round, or a cyclone would comb them into threads.
    is_wound = swirls & (wavelengths > _SHORTEST_WOUND * lattice.radius)
    kinds = np.digitize(wavelengths / puff, (_WIDEST_BANK, 1.2))
    weights = np.eye(3)[kinds] * amplitudes[:, None] / np.linalg.norm(amplitudes)
    return np.c_[wavelengths, weights, is_wound]


def _cyclones(random: np.random.Generator) -> Floats:
    """They lie in the middle latitudes, and turn opposite ways on the two sides of the equator."""
    side = (-1) ** np.arange(CYCLONES)
    latitude = side * random.uniform(0.3, 1.0, CYCLONES)
    longitude = (np.arange(CYCLONES) + random.uniform(-0.5, 0.5, CYCLONES)) * math.tau / CYCLONES
    ring, winding = np.cos(latitude), side * random.uniform(4, 7, CYCLONES)
    return np.c_[ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude), winding]
