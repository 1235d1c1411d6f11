"""What follows the player: the outline of the target, and the block in hand."""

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
from planetcraft.render.gl.boxes import CUBE_LAYOUT, unit_cube
from planetcraft.render.gl.programs import Programs, uniform
from planetcraft.render.view import Held, Outline, View

_HAND_FOV = math.radians(50)


class HeldBlockPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._cube = unit_cube(programs.gl)
        self._held, self._held_as = programs.gl.buffer(reserve=4), (0, -1)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def draw(self, view: View, camera: Camera, switches: tuple[str, ...]) -> None:
        self._programs.gl.enable_only(moderngl.BLEND | moderngl.CULL_FACE | moderngl.DEPTH_TEST)
        if view.target:
            self._draw_outline(view, view.target, switches)
        self._programs.gl.enable_only(moderngl.BLEND)
        if view.held:
            self._draw_held(view.held, view.textures.blocks, camera, switches)

    def _draw_outline(self, view: View, target: Outline, switches: tuple[str, ...]) -> None:
        program = self._programs.get("outline", "outline", *switches)
        for corners in _corners(view.lattice, target):
            uniform(program, "corners").write((corners - view.eye).astype("f4"))
            self._array(program, self._cube).render()

    def _draw_held(
        self, held: Held, blocks: Blocks, camera: Camera, switches: tuple[str, ...]
    ) -> None:
        program = self._programs.get("held", "held", *switches)
        clip_from_cube, turn = _pose(blocks, held, camera.slopes[0] / camera.slopes[1])
        uniform(program, "clip_from_cube").write(clip_from_cube)
        world_from_eye = glm.mat3((camera.right, camera.screen_up, scaled(camera.gaze, -1)))
        uniform(program, "world_from_cube").write(world_from_eye * turn)
        vertices = _vertices(blocks, held.block)
        if self._held_as != (id(blocks), held.block):
            self._held_as = id(blocks), held.block
            self._held.orphan(max(vertices.nbytes, 4))
            self._held.write(vertices)
        uniform(program, "glows").value = bool(blocks.table.light[held.block])
        self._array(program, self._held).render(vertices=len(vertices))

    def _array(self, program: moderngl.Program, vertices: moderngl.Buffer) -> moderngl.VertexArray:
        if program not in self._arrays:
            content = [(vertices, *CUBE_LAYOUT)]
            self._arrays[program] = program.ctx.vertex_array(program, content, skip_errors=True)
        return self._arrays[program]


@lru_cache(maxsize=1)
def _pose(blocks: Blocks, held: Held, aspect: float) -> tuple[glm.mat4x4, glm.mat3x3]:
    """From the cube to clip space, and to the eye's axes."""
    blow, whole = math.sin(math.pi * held.swing), not blocks.shape(held.block).entry.flat
    size = 0.85 if whole else 1.1 if blocks.rules.dams[held.block] else 2.0
    sway = glm.vec3(0.05 * math.cos(held.stride), -0.05 * abs(math.sin(held.stride)), 0)
    place = glm.vec3(1.27 * aspect - 0.5 * blow, (-1.5 if whole else -0.95) + 0.2 * blow, -4 - blow)
    turn = glm.rotate(-1.2 - 0.7 * blow, glm.vec3(1, 0, 0)) * glm.rotate(0.42, glm.vec3(0, 0, 1))
    model = glm.translate(place + sway) * turn * glm.scale(glm.vec3(size))
    return glm.perspective(_HAND_FOV, aspect, 1, 9) * model, glm.mat3(turn)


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


@lru_cache(maxsize=1)
def _corners(lattice: Lattice, target: Outline) -> Floats:
    """[box, corner, axis]"""
    face, *low = target.cell
    places = [
        low + np.where(list(np.ndindex(2, 2, 2)), it[3:], it[:3]) / FINE for it in target.boxes
    ]
    return np.array(
        [[position_from_grid(lattice, face, *it) for it in box.tolist()] for box in places]
    )
