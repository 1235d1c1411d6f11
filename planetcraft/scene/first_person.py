"""The view through a player's eyes: the target, the block in hand and the light that it gives."""

import math
from dataclasses import replace

from planetcraft.content.blocks import MAX_LIGHT
from planetcraft.game.drafting import Draft
from planetcraft.game.hands import Hands
from planetcraft.game.player import Player
from planetcraft.game.simulation import Simulation
from planetcraft.planet.lattice import LAYERS, scale_at
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import advanced, cross, length
from planetcraft.render.view import Held, PointLight, View
from planetcraft.scene.edit_preview import EditPreview
from planetcraft.scene.particles import Particles
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import RenderSettings

_SWING_SECONDS = 0.2
_RADIANS_A_LAYER = 1.7
_SPRINT_ZOOM = 1.09
_FLAME = (1.5, 0.88, 0.42)


class FirstPerson:
    def __init__(self, simulation: Simulation, player: Player, hands: Hands, draft: Draft) -> None:
        self._simulation, self._player, self._hands = simulation, player, hands
        self.particles, self._draft = Particles(simulation.chunks), EditPreview(draft)
        self._swing, self._stride, self._zoom = 1.0, 0.0, 1.0

    def swing(self) -> None:
        self._swing = 0.0

    def animate(self, seconds: float) -> None:
        body, controls = self._player.body, self._player.controls
        self.particles.step(seconds)
        self._swing = min(self._swing + seconds / _SWING_SECONDS, 1.0)
        self._stride += _RADIANS_A_LAYER * length(body.velocity) * seconds * body.on_ground
        sprints = controls.sprint and controls.forward > 0 and not controls.sneak
        self._zoom = mix(self._zoom, _SPRINT_ZOOM if sprints else 1.0, -math.expm1(-9 * seconds))

    def view(self, settings: RenderSettings, shows_hand: bool, shows_draft: bool) -> View:
        simulation, player, hands = self._simulation, self._player, self._hands
        gaze = player.gaze(simulation.progress)
        zoom, stride = (1.0, 0.0) if settings.reduced_motion else (self._zoom, self._stride)
        view = view_from(simulation, gaze, replace(settings, fov=settings.fov * zoom))
        view = replace(view, boxes=view.boxes + self.particles.boxes())
        if level := int(simulation.chunks.kinds.table.light[hands.held]):
            # Within the body's radius, so that it is never behind a wall.
            aside = 0.25 * scale_at(view.lattice, min(player.body.layer, LAYERS))
            hand = advanced(
                advanced(gaze.eye, cross(gaze.forward, player.up), aside), player.up, -aside
            )
            view = replace(view, lights=(PointLight(hand, _FLAME, 13.0 * level / MAX_LIGHT),))
        if shows_draft:
            beads = self._draft.beads(simulation.chunks.kinds.table)
            view = replace(view, boxes=view.boxes + beads, lines=self._draft.lines())
        if not shows_hand:
            return view
        return replace(
            view,
            target=hands.target.cell if hands.target else None,
            held=Held(hands.held, self._swing, stride),
        )
