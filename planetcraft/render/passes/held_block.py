"""The two cubes that follow the player: the outline of the target, and the block in hand."""

import math
from functools import lru_cache

import moderngl
import numpy as np
from pyglm import glm

from planetcraft.content.arrays import Floats
from planetcraft.content.blocks import CUBE, LIQUID, BlockTable
from planetcraft.planet.lattice import Cell, Lattice, position_from_grid
from planetcraft.planet.vectors import scaled
from planetcraft.render.camera import Camera
from planetcraft.render.gl.boxes import CUBE_LAYOUT, unit_cube
from planetcraft.render.gl.programs import Programs, uniform
from planetcraft.render.view import Held, View

_HAND_FOV = math.radians(50)


class HeldBlockPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._cube = unit_cube(programs.gl)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def draw(self, view: View, camera: Camera, switches: tuple[str, ...]) -> None:
        self._programs.gl.enable_only(moderngl.BLEND | moderngl.CULL_FACE | moderngl.DEPTH_TEST)
        if view.target:
            self._draw_outline(view, view.target, switches)
        self._programs.gl.disable(moderngl.DEPTH_TEST)
        if view.held:
            self._draw_held(view.held, view.textures.blocks.table, camera, switches)

    def _draw_outline(self, view: View, cell: Cell, switches: tuple[str, ...]) -> None:
        program = self._programs.get("outline", "outline", *switches)
        uniform(program, "corners").write((_corners(view.lattice, cell) - view.eye).astype("f4"))
        self._array(program).render()

    def _draw_held(
        self, held: Held, table: BlockTable, camera: Camera, switches: tuple[str, ...]
    ) -> None:
        program = self._programs.get("held", "held", *switches)
        aspect, blow = camera.slopes[0] / camera.slopes[1], math.sin(math.pi * held.swing)
        whole = table.shape[held.block] in (CUBE, LIQUID)
        sway = glm.vec3(0.05 * math.cos(held.stride), -0.05 * abs(math.sin(held.stride)), 0)
        place = glm.vec3(
            1.27 * aspect - 0.5 * blow, (-1.5 if whole else -0.95) + 0.2 * blow, -4 - blow
        )
        turn = glm.rotate(-1.2 - 0.7 * blow, glm.vec3(1, 0, 0)) * glm.rotate(
            0.42, glm.vec3(0, 0, 1)
        )
        model = glm.translate(place + sway) * turn * glm.scale(glm.vec3(0.85 if whole else 2.0))
        if not whole:
            # Only the front is drawn, moved to the middle: the tile as a flat sprite.
            model = model * glm.translate(glm.vec3(0, 0.5, 0))
        uniform(program, "clip_from_cube").write(glm.perspective(_HAND_FOV, aspect, 1, 9) * model)
        world_from_eye = glm.mat3((camera.right, camera.screen_up, scaled(camera.gaze, -1)))
        uniform(program, "world_from_cube").write(world_from_eye * glm.mat3(turn))
        uniform(program, "side_tiles").value = table.tiles[held.block].tolist()
        uniform(program, "glows").value = bool(table.light[held.block])
        self._array(program).render(**({} if whole else {"first": 18, "vertices": 6}))

    def _array(self, program: moderngl.Program) -> moderngl.VertexArray:
        if program not in self._arrays:
            content = [(self._cube, *CUBE_LAYOUT)]
            self._arrays[program] = program.ctx.vertex_array(program, content, skip_errors=True)
        return self._arrays[program]


@lru_cache(maxsize=1)
def _corners(lattice: Lattice, cell: Cell) -> Floats:
    places = np.add(cell[1:], list(np.ndindex(2, 2, 2))).tolist()
    return np.array([position_from_grid(lattice, cell.face, *place) for place in places])
