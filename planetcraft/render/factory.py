"""Chooses the renderer for a device."""

from concurrent.futures import Executor

from planetcraft.render.device import DeviceProfile
from planetcraft.render.gl.context import Context
from planetcraft.render.renderer import Renderer
from planetcraft.render.software.renderer import SoftwareRenderer


def make_renderer(gl: Context, profile: DeviceProfile, worker: Executor | None = None) -> Renderer:
    return (
        SoftwareRenderer(gl, profile, worker) if profile.takes_shortcuts else Renderer(gl, worker)
    )
