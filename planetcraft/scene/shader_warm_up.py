"""Runs every shader once before play, so that none compiles in mid-frame."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from planetcraft.content.blocks.forms import WHOLE_CELL
from planetcraft.content.registry import Registry
from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import (
    SEA_LEVEL,
    Cell,
    Lattice,
    is_round,
    position_from_grid,
    up_at,
)
from planetcraft.planet.places import east_and_north
from planetcraft.planet.sun import prime_hour
from planetcraft.planet.terrain.underground.styles import CaveAir
from planetcraft.planet.transform import IDENTITY
from planetcraft.planet.vectors import advanced
from planetcraft.render.gl.arena import OPAQUE_POOLS
from planetcraft.render.gl.context import Framebuffer
from planetcraft.render.gl.raw import release_compiler
from planetcraft.render.quality import QUALITY
from planetcraft.render.renderer import Renderer
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import (
    FAIR,
    Boxes,
    Clouds,
    Companion,
    Glow,
    Held,
    Immersion,
    Lines,
    Outline,
    PointLight,
    View,
    Weather,
)
from planetcraft.settings import RenderSettings


def stand_in_view(
    registry: Registry, lattice: Lattice, settings: RenderSettings, has_clouds: bool = False
) -> View:
    """At sea level, where it is noon."""
    eye = position_from_grid(lattice, 0, 0, 0, SEA_LEVEL)
    looks = registry.textures, registry.sky, Clouds(0.5 * has_clouds, 0), settings
    return View(
        lattice,
        *looks,
        eye,
        east_and_north(lattice, eye)[0],
        0,
        prime_hour(lattice, eye, 12),
        0,
        (1, 0),
    )


def warm_up_shaders(
    renderer: Renderer, meshes: TerrainMeshes, view: View, target: Framebuffer
) -> Iterator[bool]:
    """Draw tiny frames of everything that play can lead to at this quality, yielding after each."""
    up, top = up_at(view.lattice, view.eye), cloud_layer(view.lattice).top
    aloft, far_aloft = (advanced(view.eye, up, height) for height in (top, 100 * top))
    box = Boxes(
        np.array([view.eye]), np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)), np.zeros((1, 2))
    )
    lit = replace(
        view,
        settings=replace(view.settings, view="lit"),
        target=Outline(Cell(0, 0, 0, 0), (WHOLE_CELL,)),
        cracks=((Outline(Cell(0, 0, 0, 0), (WHOLE_CELL,)), 0.5),),
        glows=(Glow(view.eye, view.eye, 0, (0, 0, 0)),),
        held=Held(1, 0, 0),
    )
    lit = replace(lit, lines=(Lines(np.eye(3)[None, :2], (0, 0, 0)),))
    lit = replace(lit, weather=Weather(columns=np.array([[view.eye, *np.eye(3)]])))
    lamp = PointLight(view.eye, (0, 0, 0), 1)
    # Without boxes or lights there are no moving shadows.
    extras = [((), (box,)), ((lamp,), (box,))] + [((), ())] * (
        QUALITY[view.settings.quality].shadow_texels > 0
    )
    views = [
        *(
            replace(lit, eye=eye, lights=lights, boxes=boxes)
            for eye, (lights, boxes) in product((view.eye, aloft, far_aloft), extras)
        ),
        replace(lit, hour=view.hour + 12, immersion=Immersion(False, 1.0)),
        replace(lit, cave_air=CaveAir((0, 0, 0), (0, 0, 0), 1, 1)),
        replace(lit, settings=replace(lit.settings, style="ink")),
        replace(lit, settings=replace(lit.settings, style="ink"), immersion=Immersion(False, 1.0)),
        replace(view, settings=replace(view.settings, view="albedo")),
    ]
    if is_round(view.lattice):
        # The moon from the planet, and the planet from the moon.
        placement = IDENTITY._replace(
            origin=advanced(view.eye, view.forward, 1e3 * view.lattice.radius)
        )
        moon = Companion(
            view.lattice, view.palettes, Clouds(0, 0), False, IDENTITY, FAIR, 0, placement
        )
        views += [
            replace(lit, companion=moon),
            replace(
                lit, clouds=moon.clouds, has_air=False, companion=moon._replace(clouds=view.clouds)
            ),
            replace(lit, clouds=moon.clouds, has_air=False, lights=(lamp,), boxes=(box,)),
        ]
    # Drivers finish compiling a program only when it first draws something.
    quad = meshes.arena.allocate(OPAQUE_POOLS, np.zeros((1, 4, 2), np.uint32), slot=0)
    for each in views:
        renderer.warm_up(meshes, each, target, quad)
        yield True
    meshes.arena.free(quad)
    release_compiler(renderer.gl)
