"""Runs the sky and the clouds at their own rate: most frames keep what an earlier one made."""

import math

import moderngl

from planetcraft.render.camera import Camera
from planetcraft.render.frame import Frame
from planetcraft.render.gl.context import Rectangle
from planetcraft.render.gl.programs import Programs
from planetcraft.render.gl.uniforms import FrameUniforms
from planetcraft.render.passes.clouds import CloudPass, CloudSheet, set_no_clouds, sheet_share
from planetcraft.render.passes.sky import Daytime, SkyPass
from planetcraft.render.passes.weather import FrontCube
from planetcraft.render.quality import Quality
from planetcraft.render.view import View

# Within these, in metres, seconds and hours, nothing in the sky moves by more than a pixel or two.
_UNSEEN_STEP, _UNSEEN_WAIT, _UNSEEN_HOURS = 0.05, 0.1, 0.002
_UNSEEN_TURN = 1e-4  # radians
Backdrop = tuple[bool, list[Rectangle] | None]
"""Whether it has clouds, and the parts of the screen that it fills, if not all."""


class AtmospherePass:
    def __init__(self, programs: Programs, clouds: CloudPass) -> None:
        """The `clouds` are shared, so that their map outlasts a change of body."""
        self._gl, self._sky, self._clouds = programs.gl, SkyPass(programs), clouds
        self._fronts, self._sheet = FrontCube(programs.gl), CloudSheet(programs)
        self._prepared_for: View | None = None
        self._drawn_for: tuple[object, ...] | None = None

    def forget(self) -> None:
        self._prepared_for = None
        self._clouds.forget()

    def prepare(
        self, uniforms: FrameUniforms, view: View, camera: Camera, quality: Quality
    ) -> Daytime:
        lasts = self._prepared_for and _has_same_sky(self._prepared_for, view)
        if not lasts or (view.clouds.cover > 0 and self._clouds.is_baking):
            self._prepared_for, self._drawn_for = view, None
            self._day = self._sky.prepare(uniforms, view, camera)
            if view.clouds.cover > 0:
                self._clouds.prepare(uniforms, view, quality)
                self._fronts.prepare(uniforms, view)
            else:
                set_no_clouds(uniforms)
        return self._day

    def bind(self, view: View) -> None:
        """What the last frame left, after another sky has been drawn."""
        self._sky.bind()
        if view.clouds.cover > 0 and sheet_share(view) > 0:
            self._sheet.bind()

    def draw(self, frame: Frame, backdrops: list[Backdrop]) -> None:
        features, camera = frame.features, frame.camera
        self._gl.enable_only(moderngl.NOTHING)
        if self._drawn_for is None:
            if features.clouds:
                self._clouds.draw(in_part=bool(frame.warms_up_for))
            self._sky.draw_table()
        if features.clouds:
            self._clouds.bind()
            self._fronts.bind()
        bearing = [round(it / _UNSEEN_TURN) for it in (*camera.gaze, *camera.right)]
        if (frame.size, backdrops, bearing) != self._drawn_for:
            self._drawn_for = frame.size, backdrops, bearing
            screen = frame.warms_up_for or frame.size
            for clouds, parts in backdrops:
                within = [(0, 0, 1, 1)] if frame.warms_up_for else parts
                self._sky.draw_backdrop(screen, frame.quality, features.stars, clouds, within)
            if features.cloud_sheet:
                self._sky.bind()
                corner = [(0, 0, 1, 1)] if frame.warms_up_for else None
                self._sheet.draw(screen, frame.quality, corner)
        self._sky.bind()
        if features.cloud_sheet:
            self._sheet.bind()


def _has_same_sky(old: View, new: View) -> bool:
    return (
        not (old.still or new.still)
        and math.dist(old.eye, new.eye) < _UNSEEN_STEP
        and abs(old.seconds - new.seconds) < _UNSEEN_WAIT
        and abs(old.hour - new.hour) < _UNSEEN_HOURS
        and (old.lattice, old.clouds, old.eye_light) == (new.lattice, new.clouds, new.eye_light)
        and (old.has_air, bool(old.companion)) == (new.has_air, bool(new.companion))
        and old.weather.flash == new.weather.flash
        and (old.settings, old.palettes) == (new.settings, new.palettes)
    )
