"""The lighting pass, and the pass that blends water and glass over its result."""

from typing import NamedTuple

import moderngl

from planetcraft.planet.lattice import is_round
from planetcraft.render.gl.context import Rectangle
from planetcraft.render.gl.programs import Programs
from planetcraft.render.gl.uniforms import MAX_LIGHTS
from planetcraft.render.passes.clouds import veil
from planetcraft.render.passes.geometry import draw_runs
from planetcraft.render.placement import lattice_switches
from planetcraft.render.quality import Quality
from planetcraft.render.software.regions import Regions
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View
from planetcraft.render.visibility.culling import TRANSLUCENT, Batch


class ShaderFeatures(NamedTuple):
    """What one frame's light is made of. Each is a switch of the same name in the shaders."""

    hdr: bool
    shadows: bool
    moving_shadows: bool
    clouds: bool
    clouds_ahead: bool  # of the land
    fog: bool
    point_lights: int
    stars: bool
    fused: bool  # nothing varies faster than a block, so the geometry pass lights what it draws

    def switches(self) -> list[str]:
        """For a pass that lights land."""
        wanted = self._replace(stars=False)._asdict()
        return [f"{name.upper()} {int(value)}" for name, value in wanted.items() if value]


def features_of(view: View, quality: Quality, starry: bool, may_fuse: bool) -> ShaderFeatures:
    lit = view.settings.view == "lit"
    cloudy, foggy = view.weather.cloud_cover > 0, not is_round(view.lattice)
    shadows, clouds_ahead = quality.shadow_texels > 0 and lit, foggy or veil(view, quality) > 0
    by_pixel = quality.polished or shadows or clouds_ahead or view.lights
    return ShaderFeatures(
        hdr=quality.polished,
        shadows=shadows,
        # Also with a point light, to spare three programs and their megabytes.
        moving_shadows=shadows and bool(view.boxes or view.lights),
        clouds=cloudy,
        clouds_ahead=cloudy and clouds_ahead,
        fog=foggy,
        point_lights=min(len(view.lights), MAX_LIGHTS),
        stars=starry,
        fused=may_fuse and lit and view.settings.style == "natural" and not by_pixel,
    )


def draw_light(
    programs: Programs,
    scene: moderngl.Framebuffer,
    features: ShaderFeatures,
    regions: Regions,
    discs: list[Rectangle],
) -> None:
    """The depth test sorts ground from sky, since software pays for both sides of a branch."""
    gl = programs.gl
    if not features.fused:
        gl.enable_only(moderngl.NOTHING)
        nearby = features._replace(clouds_ahead=False).switches()
        programs.fill(scene, "light_ground", "NEARBY", *nearby, within=regions.nearby)
        gl.enable_only(moderngl.DEPTH_TEST)
        gl.depth_func = ">"
        programs.fill(scene, "light_ground", *features.switches(), within=regions.distant)
    gl.enable_only(moderngl.DEPTH_TEST)
    gl.depth_func = "<="
    switches = ["HDR"] * features.hdr + ["STARS"] * features.stars
    programs.fill(scene, "light_sky", *switches, within=regions.sky)
    programs.fill(scene, "light_sky", "DISCS", *switches, within=discs)
    gl.depth_func = "<"


def draw_translucent(
    programs: Programs, meshes: TerrainMeshes, view: View, features: ShaderFeatures, batch: Batch
) -> None:
    # From within a liquid it is the back of its surface that shows.
    culls = moderngl.NOTHING if view.immersion else moderngl.CULL_FACE
    programs.gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST | culls)
    switches = *features.switches(), *lattice_switches(view.lattice)
    program = programs.get("translucent", "translucent", *switches)
    draw_runs(meshes, program, batch, reversed(batch.runs[TRANSLUCENT]))
