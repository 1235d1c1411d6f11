"""Blends the glow and haze of a cave over the lit scene."""

import moderngl

from planetcraft.render.frame import Frame
from planetcraft.render.gl.programs import Programs


def draw_cave_air(programs: Programs, frame: Frame) -> None:
    if not (air := frame.view.cave_air):
        return
    gl, scale = programs.gl, frame.camera.scale
    gl.enable_only(moderngl.BLEND)
    gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
    programs.fill(
        frame.scene,
        "cave_air",
        *("HDR",) * frame.features.hdr,
        haze=air.haze,
        glow=air.glow,
        strength=air.strength * (1 - frame.view.eye_light[0]),
        sight=frame.view.settings.view_distance * scale,
        top=air.headroom * scale,
    )
    gl.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
