"""The air and what lies beyond it: the values that shape them, the sky's table and the nebula."""

import math
from functools import cached_property, partial
from typing import NamedTuple

import moderngl
import numpy as np
from pyglm import glm

from planetcraft.content.sky import Palette
from planetcraft.planet.atmosphere import USUAL_RADIUS, air_height
from planetcraft.planet.lattice import SEA_LEVEL, altitude_from_position, is_round
from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.sun import heavens, local_hour
from planetcraft.planet.vectors import Vector, add, dot, leveled, scaled, unit
from planetcraft.render.camera import Camera
from planetcraft.render.gl.context import Rectangle, Size, Target, shrunk
from planetcraft.render.gl.programs import Programs, bind
from planetcraft.render.gl.uniforms import AIR_TOP, FrameUniforms
from planetcraft.render.passes.celestial import Celestial, celestial_light
from planetcraft.render.quality import Quality
from planetcraft.render.view import View, Weather

_HAZE_HEIGHT, _RIM_HEIGHT = 45.0, 7.0  # at the usual radius
# A flat world has the air of the first radius, on a sphere large enough to lie level with the land.
_FLAT_AIR_RADIUS, _FLAT_RADIUS = 200_000.0, 5e7
# How much of space the air hides straight overhead, as an optical depth.
_DEPTH_FROM_BELOW, _DEPTH_FROM_SPACE = 3.2, 0.2
_HIGH_SUN, _LOW_SUN = glm.vec3(1.0, 0.9, 0.72), glm.vec3(0.8, 0.16, 0.03)
_VIEWS = {"backdrop": "f2", "haze_view": "f2", "cloud_view": "f2", "toned_backdrop": "f1"}
_FEWEST_ROWS = 144  # of the backdrop
_LEFT_BY_CLOUDS = {"zenith": 0.7, "horizon": 0.46, "glow": 0.42, "direct": 0.04, "ambient": 0.95}
_GREY, _FLASH = glm.vec3(0.88, 0.98, 1.14), glm.vec3(0.42, 0.44, 0.62)
# The haze straight overhead as an optical depth, and the metres of rain and of snow that add 1.
_HAZE_DEPTH, _RAIN_SIGHT, _SNOW_SIGHT = 0.06, 190.0, 90.0
_NEBULA_DRIFT = 0.002  # radians a second
# The share of the moon's light that a moonless night is given, so that it stays readable.
_STARLIGHT = 0.42
# Over bright dust the eye loses most of it, and the sky is black.
_NEBULA_WITHOUT_AIR = 0.22
# In an eclipse: the share of daylight that is lost, and of the sun's halo, which leaves a corona.
_TOTALITY, _DIMMED_HALO = 0.975, 0.72
_BENT_BY_AIR = glm.vec3(0.17, 0.035, 0.012)


class Daytime(NamedTuple):
    sun: Vector
    pole: Vector
    sun_height: float  # at the eye, as `shaders/include/daylight.glsl` has it
    starry: bool
    moon: Vector
    airglow: float  # how much of the sun's and the moon's halos is the air's, in front of them


class SkyPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._table = Target(programs.gl, (48, 128), kind="f2")
        self._backdrop: moderngl.Framebuffer | None = None
        self._marched: moderngl.Framebuffer | None = None
        self._clouds: list[moderngl.Texture] = []
        self._views: list[moderngl.Texture] = []

    def prepare(self, uniforms: FrameUniforms, view: View, camera: Camera) -> Daytime:
        axes = heavens(view.lattice, view.hour, view.from_planet)
        dip, in_space = _set_air(uniforms, view, camera)
        palettes, weather = view.palettes, view.weather
        celestial = celestial_light(view, axes[0], in_space)
        moonless = 1 - celestial.moonlight * smoothstep(-0.1, 0.5, dot(camera.up, celestial.moon))
        starlight = glm.vec3(palettes.night.direct) * _STARLIGHT * moonless * bool(view.companion)
        # Dawn gives way to dusk at noon and at midnight, when neither shows.
        hour = local_hour(view.lattice, view.eye, view.hour, view.from_planet)
        morning = math.sin(hour * math.pi / 12)
        for name in Palette.__struct_fields__:
            night, dawn, noon, dusk = (
                getattr(getattr(palettes, time), name) for time in palettes.__struct_fields__
            )
            twilight = glm.mix(glm.vec3(dusk), glm.vec3(dawn), smoothstep(-0.4, 0.4, morning))
            # An eye that sees the day side too is not used to the dark.
            dark = glm.vec3(night) * (celestial.moonlight if name == "direct" else 1.0)
            dark += starlight * (name == "ambient") * (1 - in_space)
            colors = [dark * (1 - 0.72 * in_space), twilight, glm.vec3(noon)]
            if celestial.eclipse:
                colors[1:] = (_eclipsed(view, name, it, celestial) for it in colors[1:])
            if weather.overcast:
                colors = [_under_clouds(name, color, weather) for color in colors]
            uniforms.set(**{name: [part for color in colors for part in color]})
        drift = glm.rotate(view.seconds * _NEBULA_DRIFT % math.tau, glm.vec3(0.6, 0, 0.8))
        # The nudge gives the sun a bearing even when it is straight overhead.
        sunward = leveled(add(axes[0], scaled(view.forward, 1e-5)), camera.up)
        lowness = smoothstep(0.5, 0.05, dot(camera.up, axes[0]) + 0.4 * dip) * (1 - in_space)
        brightness = (1 - weather.overcast) * (1 - _DIMMED_HALO * celestial.hidden)
        airglow = (1 - in_space) * view.has_air
        uniforms.set(
            sun=axes[0],
            # PyGLM's own `to_tuple` leaks its floats.
            sun_color=tuple(glm.mix(_HIGH_SUN, _LOW_SUN, lowness * view.has_air) * brightness),
            moon=celestial.moon,
            moon_glow=celestial.moonlight * airglow if view.companion else 1.0,
            nebula_glow=1.0 if view.has_air else mix(_NEBULA_WITHOUT_AIR, 1.0, in_space),
            painted_moon=float(not view.companion),
            sunward=unit(sunward),
            heavens=(*axes[0], *axes[1], *axes[2]),
            nebula_turn=[it for column in glm.mat3(drift) for it in column],
        )
        sun_height = dot(camera.up, axes[0]) + 0.4 * dip
        starry = sun_height < 0.2 or airglow < 1 or celestial.eclipse > 0.5
        airglow *= 1 - celestial.hidden
        return Daytime(axes[0], axes[2], sun_height, starry, celestial.moon, airglow)

    @cached_property
    def _nebula(self) -> Target:
        nebula = Target(self._programs.gl, (768, 768), channels=2)
        self._programs.fill(nebula.framebuffer, "nebula")
        return nebula

    def draw_table(self) -> None:
        self._programs.fill(self._table.framebuffer, "sky_table")
        bind("sky_table", self._table.texture)

    def draw_backdrop(
        self,
        screen: Size,
        quality: Quality,
        stars: bool,
        clouds: bool,
        within: list[Rectangle] | None = None,
    ) -> None:
        """Air, and clouds if asked, behind the whole screen or some parts of it."""
        gl, fill = self._programs.gl, self._programs.fill
        size = shrunk(screen, min(quality.backdrop_shrink, max(screen[1] // _FEWEST_ROWS, 1)))
        if self._backdrop is None or self._backdrop.size != size:
            self._views = [Target(gl, size, kind=kind).texture for kind in _VIEWS.values()]
            self._clouds = [Target(gl, size, channels, "f2").texture for channels in (4, 1)]
            self._backdrop, self._marched = (
                gl.framebuffer(self._views),
                gl.framebuffer(self._clouds),
            )
        assert self._marched
        widened = partial(_in_smaller_picture, within, (size[0] / screen[0], size[1] / screen[1]))
        gl.enable_only(moderngl.NOTHING)
        if clouds:
            steps = f"CLOUD_STEPS {quality.cloud_steps}"
            fill(self._marched, "cloud_march", steps, within=widened(margin=3))
            bind("source", self._clouds[0])
            bind("second_source", self._clouds[1])
        if stars:
            bind("nebula_map", self._nebula.texture)
        switches = ["CLOUDS"] * clouds + ["STARS"] * stars
        fill(self._backdrop, "backdrop", *switches, within=widened(margin=1))

    def bind(self) -> None:
        bind("sky_table", self._table.texture)
        for name, texture in zip(_VIEWS, self._views, strict=False):
            bind(name, texture)


def _eclipsed(view: View, name: str, color: glm.vec3, celestial: Celestial) -> glm.vec3:
    """One of a palette's colours by day. A planet's air bends a red light into its shadow."""
    left = glm.vec3(getattr(view.palettes.night, name))
    if name == "direct":
        left = _BENT_BY_AIR * bool(view.companion and view.companion.has_air)
    return glm.mix(color, left, _TOTALITY * celestial.eclipse)


def _under_clouds(name: str, color: glm.vec3, weather: Weather) -> glm.vec3:
    """One of a palette's colours, greyed by a front and lit by its lightning."""
    left, flash = _LEFT_BY_CLOUDS[name], _FLASH * weather.flash * (name != "direct")
    grey = glm.mix(color, _GREY * sum(color) / 3, 0.88) * left * (1 - 0.5 * weather.storm)
    return glm.mix(color, grey, weather.overcast) + flash


def _in_smaller_picture(
    rectangles: list[Rectangle] | None, shares: tuple[float, float], margin: int
) -> list[Rectangle] | None:
    """Rounded outwards, and widened by `margin` of that picture's pixels."""
    if rectangles is None:
        return None
    corners = np.array(rectangles).reshape(-1, 2, 2).cumsum(axis=1) * shares
    low, high = np.maximum(np.floor(corners[:, 0]) - margin, 0), np.ceil(corners[:, 1]) + margin
    return list(map(tuple, np.c_[low, high - low].astype(int).tolist()))


def _set_air(uniforms: FrameUniforms, view: View, camera: Camera) -> tuple[float, float]:
    """Return the sine of the horizon's dip, and how far into space the eye is from 0 to 1."""
    curved = is_round(view.lattice)
    radius = view.lattice.radius if curved else _FLAT_RADIUS
    altitude = altitude_from_position(view.lattice, view.eye)
    growth = (radius if curved else _FLAT_AIR_RADIUS) / USUAL_RADIUS
    height = air_height(growth * USUAL_RADIUS)
    in_space = smoothstep(1.1 * height, 5.5 * height, altitude)
    # Air deep enough to walk under would be a fog from orbit, so it thins to a rim on the way up.
    rim = _RIM_HEIGHT * growth**0.9
    height = mix(height, min(rim, max(height, 0.015 * altitude)), in_space)
    haze_height = _HAZE_HEIGHT * growth**0.2

    def dip_to(shell: float) -> float:
        return math.sqrt(1 - min((radius + shell) / max(radius + altitude, 1e-9), 1) ** 2)

    dip = min(dip_to(0), 1 - 1e-6)
    top = -dip_to(AIR_TOP * height) if altitude > AIR_TOP * height else 1.0
    outdoors = max(
        smoothstep(0, 0.4, view.eye_light[0]), smoothstep(-16, -2, camera.layer - SEA_LEVEL)
    )
    murk = view.weather.rain / _RAIN_SIGHT + view.weather.snow / _SNOW_SIGHT
    uniforms.set(
        eye_outward=scaled(camera.up, 1 + altitude / radius),
        altitude=altitude,
        air_curvature=1 / radius,
        air_height=height,
        air_depth=_DEPTH_FROM_BELOW * (_DEPTH_FROM_SPACE / _DEPTH_FROM_BELOW) ** in_space,
        in_space=in_space,
        horizon_rise=-dip,
        air_top_rise=max(top, 1e-6 - dip),
        grazing_share=math.sqrt(2 * height / (math.pi * radius)),
        haze_height=haze_height,
        haze_slant=math.sqrt(2 * haze_height / (math.pi * radius)),
        haze_depth=_HAZE_DEPTH * view.has_air + outdoors * murk * haze_height,
        outdoors=outdoors,
    )
    return dip, in_space
