"""The lighting pass, and the pass that blends water and glass over its result."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import moderngl
import numpy as np

from planetcraft.render.gl.batches import TRANSLUCENT, Batch
from planetcraft.render.gl.context import Rectangle
from planetcraft.render.gl.programs import Programs
from planetcraft.render.gl.uniforms import MAX_LIGHTS
from planetcraft.render.passes.clouds import sheet_share, veil
from planetcraft.render.placement import anchor_for, lattice_switches
from planetcraft.render.quality import Quality
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View


class ShaderFeatures(NamedTuple):
    """What one frame's light is made of. Most are switches of the same name in the shaders."""

    hdr: bool
    shadows: bool
    moving_shadows: bool
    clouds: bool
    clouds_ahead: bool  # of the land
    point_lights: int
    stars: bool
    far_land: bool
    cloud_march: bool
    cloud_sheet: bool


@cache
def land_switches(features: ShaderFeatures) -> tuple[str, ...]:
    of_the_sky = dict.fromkeys(("stars", "clouds", "cloud_march", "cloud_sheet"), False)
    wanted = features._asdict() | of_the_sky
    return tuple(f"{name.upper()} {int(value)}" for name, value in wanted.items() if value)


def features_of(view: View, quality: Quality, starry: bool) -> ShaderFeatures:
    lit = view.settings.view == "lit"
    cloudy, sheet = view.clouds.cover > 0, sheet_share(view)
    shadows, clouds_ahead = quality.shadow_texels > 0 and lit, veil(view, quality) > 0
    return ShaderFeatures(
        hdr=quality.polished,
        shadows=shadows,
        # Also with a point light, to spare three programs and their megabytes.
        moving_shadows=shadows and bool(view.boxes or view.lights),
        clouds=cloudy,
        clouds_ahead=cloudy and clouds_ahead,
        point_lights=min(len(view.lights), MAX_LIGHTS),
        stars=starry,
        far_land=True,
        cloud_march=cloudy and sheet < 1,
        cloud_sheet=cloudy and sheet > 0,
    )


def light_ground(
    programs: Programs,
    scene: moderngl.Framebuffer,
    features: ShaderFeatures,
    within: list[Rectangle] | None = None,
) -> None:
    """The depth test tells ground from sky, so neither shader needs a branch."""
    programs.gl.enable_only(moderngl.DEPTH_TEST)
    programs.gl.depth_func = ">"
    programs.fill(scene, "light_ground", *land_switches(features), within=within)
    programs.gl.depth_func = "<"


def light_sky(
    programs: Programs,
    scene: moderngl.Framebuffer,
    features: ShaderFeatures,
    discs: list[Rectangle],
    within: list[Rectangle] | None = None,
) -> None:
    """`discs` are the parts of the screen that hold the sun or the moon."""
    programs.gl.enable_only(moderngl.DEPTH_TEST)
    programs.gl.depth_func = "<="
    switches = ["HDR"] * features.hdr + ["STARS"] * features.stars
    programs.fill(scene, "light_sky", *switches, within=within)
    if discs:
        programs.fill(scene, "light_sky", "DISCS", *switches, within=discs)
    programs.gl.depth_func = "<"


def draw_translucent(
    programs: Programs, meshes: TerrainMeshes, view: View, switches: Sequence[str], batch: Batch
) -> None:
    if not batch.calls[TRANSLUCENT]:
        return
    # From within a liquid it is the back of its surface that shows.
    culls = moderngl.NOTHING if view.immersion else moderngl.CULL_FACE
    programs.gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST | culls)
    program = programs.get("translucent", "translucent", *switches, *lattice_switches(view.lattice))
    chunks = meshes.chunks
    chunks.placements.bind(anchor_for(view.lattice, view.eye))
    for whole in batch.paced(batch.calls[TRANSLUCENT]):
        is_sorted = chunks.rows.is_sorted[whole.slots]
        for call in (
            whole.split(np.where(is_sorted, whole.slots, -1)) if is_sorted.any() else [whole]
        ):
            if (chunk := chunks.resident.get(call.slots[0])) and (quads := chunk.sorted):
                quads.draw(program, view.eye)
            else:
                meshes.arena.draw(program, batch.indices, call)
