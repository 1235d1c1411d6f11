"""What the passes of one frame share."""

from dataclasses import dataclass, field

import moderngl
from pyglm import glm

from planetcraft.content.arrays import Longs
from planetcraft.planet.vectors import scaled, subtract
from planetcraft.render.camera import Camera
from planetcraft.render.gl.batches import Batch
from planetcraft.render.gl.context import Size
from planetcraft.render.gl.uniforms import MAX_LIGHTS, MOTION_PERIOD, FrameUniforms
from planetcraft.render.passes.lighting import ShaderFeatures
from planetcraft.render.passes.sky import Daytime
from planetcraft.render.quality import Quality
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View


@dataclass
class Frame:
    meshes: TerrainMeshes
    view: View
    camera: Camera
    quality: Quality
    day: Daytime
    features: ShaderFeatures
    target: moderngl.Framebuffer
    scene: moderngl.Framebuffer
    """Where the lit scene goes before post-processing."""
    size: Size
    warms_up_for: Size | None
    """In a tiny frame that is only to run the shaders, the size of a real one."""
    runs: Longs = field(init=False)
    batch: Batch = field(init=False)


def set_camera(uniforms: FrameUniforms, view: View, camera: Camera, size: Size) -> None:
    width, height = size
    places, colors = [0.0] * 4 * MAX_LIGHTS, [0.0] * 4 * MAX_LIGHTS
    for at, light in zip(range(0, len(places), 4), view.lights, strict=False):
        places[at : at + 4] = *subtract(light.position, view.eye), light.reach * camera.scale
        colors[at : at + 3] = light.color
    uniforms.set(
        projection=glm.mat4(camera.projection),
        gaze=camera.gaze,
        screen_right=scaled(camera.right, camera.slopes[0]),
        screen_up=scaled(camera.screen_up, camera.slopes[1]),
        up=camera.up,
        near=camera.near,
        split=camera.split,
        near_slope=camera.near / (camera.split - camera.near),
        scale=camera.scale,
        pixel=(1 / width, 1 / height),
        pixel_angle=2 * camera.slopes[1] / height,
        occlusion=0.0 if view.settings.view == "albedo" else 0.42,
        drying_tiles=view.textures.blocks.drying_tiles,
        seconds=view.seconds % MOTION_PERIOD,
        phase=[it % MOTION_PERIOD for it in view.eye],
        motion_scale=min(camera.scale, 1.0),
        mirror_reach=view.settings.view_distance * min(camera.scale, 1.0),
        eye_light=view.eye_light,
        light_places=places,
        light_colors=colors,
    )
