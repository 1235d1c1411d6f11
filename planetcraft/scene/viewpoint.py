"""Describes the world around a camera to the renderer."""

import math
from typing import Any

from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.sides import FINE
from planetcraft.content.sky import Palettes
from planetcraft.content.tiles import Textures
from planetcraft.game.constants import PLANET
from planetcraft.game.pose import Gaze
from planetcraft.game.space import companion_of, transform
from planetcraft.game.state import BodyState, GameState
from planetcraft.meshing.layout import WAVE_HEIGHT
from planetcraft.planet.lattice import (
    Cell,
    cell_from_position,
    ground_from_position,
    layer_from_position,
    scale_at,
    up_at,
)
from planetcraft.planet.transform import Transform
from planetcraft.planet.vectors import advanced, pitched
from planetcraft.render.quality import QUALITY
from planetcraft.render.view import Boxes, Clouds, Companion, Glow, Immersion, View, Weather
from planetcraft.scene.effects.glows import beacon_glows, entity_glows
from planetcraft.scene.entity_models import animal_boxes
from planetcraft.scene.models.drops import drop_boxes
from planetcraft.scene.models.parts import Sight
from planetcraft.scene.weather import front_map
from planetcraft.settings import RenderSettings
from planetcraft.world.reader import ChunkReader

# In layers from a liquid's surface.
_WATERLINE, _CLEAR_OF_SURFACE = 0.2, 0.03


def view_from(
    game: GameState,
    body: str,
    gaze: Gaze,
    settings: RenderSettings,
    textures: Textures,
    boxes: tuple[Boxes, ...] = (),
    glows: tuple[Glow, ...] = (),
    **more: Any,
) -> View:
    """`boxes` and `glows` are added to the entities', and `more` are further fields."""
    chunks, lattice = game.bodies[body].chunks, game.bodies[body].lattice
    cell = cell_from_position(lattice, gaze.eye)
    sky, block = chunks.light(cell)
    layer = layer_from_position(lattice, gaze.eye)
    above, eye = _surface_above(chunks, cell, layer), gaze.eye
    if abs(above) < _CLEAR_OF_SURFACE:
        nudge = (above - math.copysign(_CLEAR_OF_SURFACE, above)) * scale_at(lattice, layer)
        eye = advanced(eye, up_at(lattice, eye), nudge)
    molten = bool(chunks.blocks.rules.burns[chunks.blocks.table.liquid[chunks.block(cell)]])
    # An animal behind the eye can only show by its shadow.
    direction = pitched(gaze.forward, up_at(lattice, eye), gaze.pitch)
    sight = Sight(eye, direction, QUALITY[settings.quality].shadow_reach)
    palettes, clouds, has_air, from_planet = _sky_of(game, game.bodies[body])
    rows = game.entities_on(body)
    boxes = (
        animal_boxes(game, body, sight, rows)
        + drop_boxes(game, body, textures, sight, rows)
        + boxes
    )
    return View(
        lattice=lattice,
        textures=textures,
        palettes=palettes,
        clouds=clouds,
        has_air=has_air,
        from_planet=from_planet,
        settings=settings,
        eye=eye,
        forward=gaze.forward,
        pitch=gaze.pitch,
        roll=gaze.roll,
        hour=game.hour,
        seconds=game.seconds,
        eye_light=(sky / MAX_LIGHT, block / MAX_LIGHT),
        immersion=Immersion(molten, max(above, _CLEAR_OF_SURFACE)) if above > 0 else None,
        cave_air=chunks.terrain.cave_air(ground_from_position(lattice, eye), layer)
        if sky < MAX_LIGHT
        else None,
        at_waterline=abs(above) < _WATERLINE,
        boxes=boxes,
        glows=(*beacon_glows(game, body, eye), *entity_glows(game, body, rows), *glows),
        **more,
    )


def _sky_of(game: GameState, body: BodyState) -> tuple[Palettes, Clouds, bool, Transform]:
    terrain, registry = body.chunks.terrain, game.registry
    return (
        registry.sky if terrain.recipe.air else registry.airless_sky,
        Clouds(terrain.recipe.cloud_cover, terrain.cloud_seed),
        terrain.recipe.air,
        transform(game, body.name, PLANET),
    )


def companion_from(game: GameState, body: str, settings: RenderSettings) -> Companion | None:
    if not (other := companion_of(game, body)):
        return None
    fronts = front_map(other.chunks.terrain, game.seconds) if settings.weather else None
    placement = transform(game, body, other.name)
    return Companion(
        other.lattice, *_sky_of(game, other), Weather(fronts), other.chunks.ceiling, placement
    )


def _surface_above(chunks: ChunkReader, cell: Cell, layer: float) -> float:
    """How far above `layer` the surface of the liquid in `cell` is. Negative if below."""
    table, top = chunks.blocks.table, cell
    liquid = table.liquid[chunks.block(cell)]
    if liquid == AIR:
        return -1.0
    while table.liquid[chunks.block(top._replace(layer=top.layer + 1))] == liquid:
        top = top._replace(layer=top.layer + 1)
    return top.layer + int(table.fullness[chunks.block(top)]) / FINE - WAVE_HEIGHT - layer
