"""Runs every shader once before play, so that none compiles in mid-frame."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    ground_from_position,
    position_from_ground,
)
from planetcraft.render.context import Framebuffer
from planetcraft.render.land import Land
from planetcraft.render.raw import release_compiler
from planetcraft.render.renderer import Renderer
from planetcraft.render.view import Boxes, Held, Immersion, PointLight, View, Wires


def rehearse(renderer: Renderer, land: Land, view: View, target: Framebuffer) -> Iterator[bool]:
    """Draw tiny frames of everything that play can lead to at this quality, yielding after each."""
    aloft = position_from_ground(view.lattice, ground_from_position(view.lattice, view.eye), LAYERS)
    box = Boxes(
        np.array([view.eye]), np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)), np.zeros((1, 2))
    )
    lit = replace(
        view, look=replace(view.look, view="lit"), target=Cell(0, 0, 0, 0), held=Held(1, 0, 0)
    )
    lit = replace(lit, wires=(Wires(np.eye(3)[None, :2], (0, 0, 0)),))
    lamp = PointLight(view.eye, (0, 0, 0), 1)
    views = [
        *(
            replace(lit, eye=eye, lights=lights, boxes=boxes)
            for eye, lights, boxes in product((view.eye, aloft), ((), (lamp,)), ((), (box,)))
        ),
        replace(lit, hour=view.hour + 12, immersion=Immersion(False, 1.0)),
        replace(lit, look=replace(lit.look, style="ink")),
        replace(lit, look=replace(lit.look, style="ink"), immersion=Immersion(False, 1.0)),
        replace(view, look=replace(view.look, view="albedo")),
    ]
    for each in views:
        renderer.rehearse(land, each, target)
        yield True
    release_compiler(renderer.gl)
