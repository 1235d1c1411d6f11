"""The view through a player's eyes: the target, the block in hand and the light that it gives."""

import math
from dataclasses import replace

from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.tiles import Textures
from planetcraft.game import aim
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import LAYERS, scale_at
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import advanced, cross, length
from planetcraft.render.view import Held, Outline, PointLight, View
from planetcraft.scene.edit_preview import EditPreview
from planetcraft.scene.particles import Particles
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import RenderSettings
from planetcraft.world.joins import form_at

_SWING_SECONDS = 0.2
_RADIANS_A_LAYER = 1.7
_SPRINT_ZOOM = 1.09
_FLAME = (1.5, 0.88, 0.42)


class FirstPerson:
    def __init__(self, game: GameState, player: PlayerState) -> None:
        self._game, self._player = game, player
        self.particles, self._preview = Particles(player.body.chunks), EditPreview(player)
        self._swing, self._stride, self._zoom = 1.0, 0.0, 1.0

    def swing(self) -> None:
        self._swing = 0.0

    def animate(self, seconds: float) -> None:
        collider, controls = self._player.collider, self._player.controls
        self.particles.step(seconds)
        self._swing = min(self._swing + seconds / _SWING_SECONDS, 1.0)
        self._stride += _RADIANS_A_LAYER * length(collider.velocity) * seconds * collider.on_ground
        sprints = controls.sprint and controls.forward > 0 and not controls.sneak
        self._zoom = mix(self._zoom, _SPRINT_ZOOM if sprints else 1.0, -math.expm1(-9 * seconds))

    def view(
        self, settings: RenderSettings, textures: Textures, shows_hand: bool, shows_preview: bool
    ) -> View:
        game, player = self._game, self._player
        gaze = player.gaze(game.progress)
        zoom, stride = (1.0, 0.0) if settings.reduced_motion else (self._zoom, self._stride)
        view = view_from(
            game, player.body.name, gaze, replace(settings, fov=settings.fov * zoom), textures
        )
        view = replace(view, boxes=view.boxes + self.particles.boxes())
        if level := int(game.registry.blocks.table.light[player.held]):
            # Within the player's radius, so that it is never behind a wall.
            aside = 0.25 * scale_at(view.lattice, min(player.collider.layer, LAYERS))
            hand = advanced(
                advanced(gaze.eye, cross(gaze.forward, player.up), aside), player.up, -aside
            )
            view = replace(view, lights=(PointLight(hand, _FLAME, 13.0 * level / MAX_LIGHT),))
        if shows_preview:
            lines, beads = self._preview.figures(game.progress)
            view = replace(view, boxes=view.boxes + beads, lines=lines)
        if not shows_hand:
            return view
        target, chunks = None, player.body.chunks
        if hit := aim.target(player, game.progress):
            target = Outline(hit.cell, form_at(chunks, hit.cell, chunks.block(hit.cell)).aimed)
        return replace(view, target=target, held=Held(player.held, self._swing, stride))
