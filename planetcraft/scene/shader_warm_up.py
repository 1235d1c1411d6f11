"""Runs every shader once before play, so that none compiles in mid-frame."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from planetcraft.content.blocks.forms import WHOLE_CELL
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    ground_from_position,
    position_from_ground,
)
from planetcraft.render.gl.context import Framebuffer
from planetcraft.render.gl.raw import release_compiler
from planetcraft.render.renderer import Renderer
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import Boxes, Held, Immersion, Lines, Outline, PointLight, View


def warm_up_shaders(
    renderer: Renderer, meshes: TerrainMeshes, view: View, target: Framebuffer
) -> Iterator[bool]:
    """Draw tiny frames of everything that play can lead to at this quality, yielding after each."""
    aloft = position_from_ground(view.lattice, ground_from_position(view.lattice, view.eye), LAYERS)
    box = Boxes(
        np.array([view.eye]), np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)), np.zeros((1, 2))
    )
    lit = replace(
        view,
        settings=replace(view.settings, view="lit"),
        target=Outline(Cell(0, 0, 0, 0), (WHOLE_CELL,)),
        held=Held(1, 0, 0),
    )
    lit = replace(lit, lines=(Lines(np.eye(3)[None, :2], (0, 0, 0)),))
    lamp = PointLight(view.eye, (0, 0, 0), 1)
    views = [
        *(
            replace(lit, eye=eye, lights=lights, boxes=boxes)
            for eye, lights, boxes in product((view.eye, aloft), ((), (lamp,)), ((), (box,)))
        ),
        replace(lit, hour=view.hour + 12, immersion=Immersion(False, 1.0)),
        replace(lit, settings=replace(lit.settings, style="ink")),
        replace(lit, settings=replace(lit.settings, style="ink"), immersion=Immersion(False, 1.0)),
        replace(view, settings=replace(view.settings, view="albedo")),
    ]
    for each in views:
        renderer.warm_up(meshes, each, target)
        yield True
    release_compiler(renderer.gl)
