"""What follows the player: the target's outline and cracks, and what is in their hand."""

import math
from functools import lru_cache

import moderngl
import numpy as np
from pyglm import glm

from planetcraft.content.arrays import Floats, Singles
from planetcraft.content.blocks.display import shown_quads
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.sides import FINE, SIDE_STEPS, TOP
from planetcraft.planet.lattice import Lattice, position_from_grid
from planetcraft.planet.vectors import scaled
from planetcraft.render.camera import Camera
from planetcraft.render.gl.batches import QUAD_INDICES
from planetcraft.render.gl.boxes import CUBE_LAYOUT, cube_vertices
from planetcraft.render.gl.programs import Programs, uniform
from planetcraft.render.view import Boxes, Held, Outline, View

_HAND_FOV = math.radians(50)
_X, _Y, _Z = glm.vec3(1, 0, 0), glm.vec3(0, 1, 0), glm.vec3(0, 0, 1)
# For each grip: its size; its place, with the first number a share of the view's aspect; and how
# it is turned, in degrees to the left, nose up and right side up, from lying along the gaze.
_GRIPS = {
    "item": (1.55, (1.22, -1.12, -4.0), (-58, 0, 0)),
    "tool": (2.3, (1.2, -1.05, -4.0), (38, 14, -4)),
    "bare": (3.6, (1.15, -1.25, -4.1), (22, 122, 0)),
}


class HeldBlockPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._cube = programs.gl.buffer(cube_vertices())
        self._held, self._held_count = programs.gl.buffer(reserve=4), 0
        self._held_as: object = None
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def draw(self, view: View, camera: Camera, switches: tuple[str, ...]) -> None:
        gl = self._programs.gl
        gl.enable_only(moderngl.BLEND | moderngl.CULL_FACE | moderngl.DEPTH_TEST)
        for block, share in view.cracks:
            self._draw_cracks(view, block, share, switches)
        if view.target:
            self._draw_outline(view, view.target, switches)
        if view.held:
            gl.enable_only(moderngl.BLEND | moderngl.CULL_FACE * bool(view.held.model))
            self._draw_held(view.held, view, camera, switches)

    def _draw_cracks(
        self, view: View, block: Outline, share: float, switches: tuple[str, ...]
    ) -> None:
        gl, program = self._programs.gl, self._programs.get("cracks", "cracks", *switches)
        uniform(program, "stage").value = view.textures.blocks.tile_names.index("cracks"), share
        gl.blend_func = moderngl.DST_COLOR, moderngl.SRC_COLOR
        for bounds, corners in zip(block.boxes, _corners(view.lattice, block), strict=True):
            uniform(program, "bounds").write(np.array(bounds, "f4") / FINE)
            uniform(program, "corners").write((corners - view.eye).astype("f4"))
            self._array(program, self._cube).render()
        gl.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA

    def _draw_outline(self, view: View, target: Outline, switches: tuple[str, ...]) -> None:
        program = self._programs.get("outline", "outline", *switches)
        for corners in _corners(view.lattice, target):
            uniform(program, "corners").write((corners - view.eye).astype("f4"))
            self._array(program, self._cube).render()

    def _draw_held(self, held: Held, view: View, camera: Camera, switches: tuple[str, ...]) -> None:
        program, model = self._programs.get("held", "held", *switches), held.model
        blocks, air = view.textures.blocks, view.cave_air
        uniform(program, "cave_glow").value = scaled(air.glow, air.strength) if air else (0, 0, 0)
        aspect = camera.slopes[0] / camera.slopes[1]
        clip_from_cube, turn = (
            _model_pose(held, aspect) if model else _block_pose(blocks, held, aspect)
        )
        uniform(program, "clip_from_cube").write(clip_from_cube)
        world_from_eye = glm.mat3((camera.right, camera.screen_up, scaled(camera.gaze, -1)))
        uniform(program, "world_from_cube").write(world_from_eye * turn)
        if (source := model or _vertices(blocks, held.block)) is not self._held_as:
            vertices = _model_vertices(source) if isinstance(source, Boxes) else source
            self._held_as, self._held_count = source, len(vertices)
            self._held.orphan(max(vertices.nbytes, 4))
            self._held.write(vertices)
        glows = model.light[-1, 1] if model else blocks.table.light[held.block]
        uniform(program, "glows").value = bool(glows)
        self._array(program, self._held).render(vertices=self._held_count)

    def _array(self, program: moderngl.Program, vertices: moderngl.Buffer) -> moderngl.VertexArray:
        if program not in self._arrays:
            content = [(vertices, *CUBE_LAYOUT)]
            self._arrays[program] = program.ctx.vertex_array(program, content, skip_errors=True)
        return self._arrays[program]


def _block_pose(blocks: Blocks, held: Held, aspect: float) -> tuple[glm.mat4x4, glm.mat3x3]:
    """From the cube to clip space, and to the eye's axes."""
    blow, whole = math.sin(math.pi * held.swing), not blocks.shape(held.block).entry.flat
    size = 0.85 if whole else 1.1 if blocks.rules.dams[held.block] else 2.0
    place = glm.vec3(1.27 * aspect - 0.5 * blow, (-1.5 if whole else -0.95) + 0.2 * blow, -4 - blow)
    turn = glm.rotate(-1.2 - 0.7 * blow, _X) * glm.rotate(0.42, _Z)
    return _in_view(held, aspect, place, turn, size)


def _model_pose(held: Held, aspect: float) -> tuple[glm.mat4x4, glm.mat3x3]:
    size, (across, up, ahead), angles = _GRIPS[held.grip]
    left, nose, side = map(math.radians, angles)
    # A blow falls quickly, and is drawn back more slowly.
    blow, meal = math.sin(math.pi * held.swing**0.7), min(3 * math.sin(math.pi * held.bite), 1.0)
    chewing = meal * (0.1 * math.sin(22 * held.bite) - 0.05)
    across = across * aspect * (1 - 0.9 * meal) - 0.7 * blow
    place = glm.vec3(across, up + chewing - 0.15 * blow, ahead - 0.7 * blow + meal)
    chop = (0.8 if held.grip == "tool" else 0.35) * blow
    turn = glm.rotate(-math.pi / 2, _X) * glm.rotate(left, _Z) * glm.rotate(nose - chop, _X)
    return _in_view(held, aspect, place, turn * glm.rotate(-side, _Y), size)


def _in_view(
    held: Held, aspect: float, place: glm.vec3, turn: glm.mat4x4, size: float
) -> tuple[glm.mat4x4, glm.mat3x3]:
    sway = glm.vec3(0.05 * math.cos(held.stride), -0.05 * abs(math.sin(held.stride)), 0)
    model = glm.translate(place + sway) * turn * glm.scale(glm.vec3(size))
    return glm.perspective(_HAND_FOV, aspect, 1, 9) * model, glm.mat3(turn)


def _model_vertices(model: Boxes) -> Singles:
    """As `box.vert` would place and paint them, about the middle of the unit cube."""
    corners, texels, normals = np.split(cube_vertices(), 3, axis=1)
    within = np.column_stack([np.abs((normals[:, 0] < 0) - texels[:, 0]), texels[:, 1]])
    skins = np.where(normals[:, 0], 0, np.where(normals[:, 1] > 0, 1, 2))
    columns = (
        model.middles[:, None] + (corners - 0.5) @ model.axes + 0.5,
        model.windows[:, None, :2] + model.windows[:, None, 2:] * within,
        model.tiles[:, skins, None],
        normals @ model.axes,
    )
    return np.ascontiguousarray(np.concatenate(columns, axis=2).reshape(-1, 9), np.float32)


@lru_cache(maxsize=1)
def _vertices(blocks: Blocks, state: int) -> Singles:
    """In the order to draw them, since the hand has no depths of its own."""
    normals = *SIDE_STEPS, SIDE_STEPS[TOP]
    rows = [
        (*quad.corners[corner], *quad.texels[corner], quad.tile, *normals[quad.side])
        for quad in shown_quads(blocks, state)
        for corner in QUAD_INDICES
    ]
    return np.array(rows, np.float32)


@lru_cache(maxsize=8)
def _corners(lattice: Lattice, target: Outline) -> Floats:
    """[box, corner, axis]"""
    face, *low = target.cell
    places = [
        low + np.where(list(np.ndindex(2, 2, 2)), it[3:], it[:3]) / FINE for it in target.boxes
    ]
    return np.array(
        [[position_from_grid(lattice, face, *it) for it in box.tolist()] for box in places]
    )
