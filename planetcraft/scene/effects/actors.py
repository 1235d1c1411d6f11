"""The players on one body, and all that flies from what they do. It never changes the game."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.tiles import Textures
from planetcraft.game import aim
from planetcraft.game.events import BlockEvent, SurvivalEvent
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import Cell, cell_from_position, up_at
from planetcraft.planet.vectors import Vector, advanced, scaled, subtract, unit
from planetcraft.render.view import GLOWS, Boxes, Glow, Outline, PointLight
from planetcraft.scene.effects.exhaust import Exhaust, flame, flame_glows, flame_light
from planetcraft.scene.effects.puffs import Puffs, PuffStyle
from planetcraft.scene.models.avatar import Avatar, model_scale
from planetcraft.scene.models.basis import basis_at, parked_heading
from planetcraft.scene.models.drops import DROP_HOVER, DROP_SIZE
from planetcraft.scene.models.items import item_model
from planetcraft.scene.models.parts import placed
from planetcraft.scene.particles import Particles
from planetcraft.world.joins import form_at

_PICKUP_SECONDS, _MOST_PICKUPS = 0.22, 24
# In layers. A player is not drawn round an eye that is nearer than this to their own.
_INSIDE_HEAD = 0.6
_SEEN_WITHIN = 160.0  # farther off, a player is a few pixels high
_LEAST_THRUST = 0.02
_WISP = PuffStyle("smoke", 0.34, 0.9, 1.3, 3.5, 2.0)
_GLINT = PuffStyle("glow_amber", 0.08, 0.5, 2.4, 3.0, -3.0)
_RADIANCE = PuffStyle("glow_blue", 0.2, 4.0, 2.5, 0.9, 1.6)
# For each event that has some: the style of its puffs, and how many.
_BURSTS = {
    "hit": ((_GLINT, 7),),
    "kill": ((_GLINT, 12), (_WISP, 16)),
    "ending": ((_RADIANCE, 120),),
}


class Props(NamedTuple):
    """What the actors add to a view."""

    boxes: tuple[Boxes, ...]
    glows: tuple[Glow, ...]
    lights: tuple[PointLight, ...]  # only the nearest, as each count takes its own shaders
    cracks: tuple[tuple[Outline, float], ...]


class _Pickup(NamedTuple):
    item: str
    start: Vector
    player: PlayerState
    since: float


class Actors:
    def __init__(self, game: GameState, body: str, viewer: PlayerState | None = None) -> None:
        self._game, self._viewer, self._clock = game, viewer, 0.0
        # Not by id, since a link that comes back brings new records of the same players.
        self._avatars: dict[PlayerState, Avatar] = {}
        self.move_to(body)

    def move_to(self, body: str) -> None:
        """Forget all that was of the last."""
        self._body, chunks = self._game.bodies[body], self._game.bodies[body].chunks
        self.particles, self.puffs = Particles(chunks), Puffs(chunks.blocks)
        self._exhausts: dict[int, Exhaust] = {}
        self._pickups: list[_Pickup] = []

    def avatar(self, player: PlayerState) -> Avatar:
        if player not in self._avatars:
            self._avatars[player] = Avatar(self._game, player)
        return self._avatars[player]

    def react(self, event: BlockEvent | SurvivalEvent, textures: Textures) -> None:
        if event.body != self._body.name:
            return
        player = self._game.players.get(event.player)
        if player and not self._is_near(player):
            return
        if isinstance(event, BlockEvent):
            self.particles.react(self._on_the_face(event, player), textures)
        else:
            self._burst(event)
        if not player:
            return
        avatar = self.avatar(player)
        match event:
            case BlockEvent("place" | "break") | SurvivalEvent("swing" | "feed") if (
                avatar.swing >= 1
            ):
                avatar.swing = 0.0
            case SurvivalEvent("eat"):
                avatar.bite, avatar.meal = 0.0, event.subject
            case SurvivalEvent("hurt"):
                avatar.hurt = 0.0
            case SurvivalEvent("pick_up") if len(self._pickups) < _MOST_PICKUPS:
                self._pickups.append(_Pickup(event.subject, event.position, player, self._clock))

    def step(self, seconds: float, unseen: PlayerState | None = None) -> None:
        self._clock += seconds
        self.particles.step(seconds)
        self.puffs.step(seconds)
        self._pickups = [it for it in self._pickups if self._clock - it.since < _PICKUP_SECONDS]
        for gone in [it for it in self._avatars if self._game.players.get(it.id) is not it]:
            del self._avatars[gone]
        for player in self._players():
            (avatar := self.avatar(player)).animate(seconds)
            if player is not unseen:
                avatar.turn(seconds)
            if player.ride:
                exhaust = self._exhausts.setdefault(
                    player.id, Exhaust(self._body.chunks, self.puffs)
                )
                exhaust.emit(avatar.basis(), player.ride.thrust, seconds)
            else:
                self._exhausts.pop(player.id, None)

    def props(self, eye: Vector, textures: Textures, unseen: PlayerState | None = None) -> Props:
        game, chunks, now = self._game, self._body.chunks, self._game.seconds
        boxes = [*self.particles.boxes(), *self.puffs.boxes(eye)]
        boxes += [self._in_flight(it, textures) for it in self._pickups]
        glows, lights, cracks = list[Glow](), list[PointLight](), list[tuple[Outline, float]]()
        for player in self._players():
            if (digging := player.digging) and digging.share:
                form = form_at(chunks, cell := Cell(*digging.cell), digging.state)
                cracks.append((Outline(cell, form.drawn or form.aimed), digging.share))
            if player is unseen:
                continue
            avatar, own = self.avatar(player), player.gaze(game.progress).eye
            if math.dist(own, eye) > _INSIDE_HEAD * model_scale(chunks.lattice, own):
                boxes += avatar.boxes(textures)
            if player.ride and (thrust := player.ride.thrust) > _LEAST_THRUST:
                boxes.append(flame(chunks.blocks, rocket := avatar.basis(), thrust, now))
                glows += flame_glows(rocket, thrust, now)
                lights.append(flame_light(rocket, thrust, now))
        lights.sort(key=lambda it: math.dist(it.position, eye))
        return Props(tuple(boxes), tuple(glows), tuple(lights[:1]), tuple(cracks))

    def _players(self) -> list[PlayerState]:
        return [
            it
            for it in self._game.players.values()
            if it.body is self._body and (self._has_rocket(it) if it.ride else self._is_near(it))
        ]

    def _is_near(self, player: PlayerState) -> bool:
        if not (viewer := self._viewer) or player is viewer:
            return True
        reach = _SEEN_WITHIN * model_scale(self._body.lattice, player.position)
        return math.dist(player.position, viewer.position) < reach

    def _has_rocket(self, rider: PlayerState) -> bool:
        """A crew's is drawn once: where the viewer is if they are in it, or else the pilot."""
        viewer = self._viewer
        if viewer and viewer.ride and viewer.ride.pilot == rider.id:
            return False
        return rider is viewer or not (rider.ride and rider.ride.pilot)

    def _on_the_face(self, event: BlockEvent, player: PlayerState | None) -> BlockEvent:
        """A digger's chips fly from just before where they strike."""
        if event.action != "dig" or not (player and (hit := aim.target(player))):
            return event
        at = aim.point_hit(player, hit)
        back = unit(subtract(player.gaze().eye, at)) if hit.distance else player.up
        return event._replace(
            position=advanced(at, back, 0.12 * model_scale(self._body.lattice, at))
        )

    def _burst(self, event: SurvivalEvent) -> None:
        lattice, at = self._body.lattice, event.position
        for style, count in _BURSTS.get(event.action, ()):
            up = scaled(up_at(lattice, at), model_scale(lattice, at))
            light = self._light_at(at) if style is _WISP else (0.0, GLOWS)
            self.puffs.emit(style, np.tile(at, (count, 1)), np.array(up), up, light)

    def _in_flight(self, pickup: _Pickup, textures: Textures) -> Boxes:
        lattice, share = self._body.lattice, (self._clock - pickup.since) / _PICKUP_SECONDS
        up, scale = up_at(lattice, pickup.start), model_scale(lattice, pickup.start)
        start = advanced(pickup.start, up, DROP_HOVER * scale)
        belt = advanced(pickup.player.gaze(self._game.progress).eye, up, -0.7 * scale)
        at = advanced(start, subtract(belt, start), share**2)
        at = advanced(at, up, 0.3 * scale * math.sin(math.pi * share))
        basis = basis_at(at, parked_heading(up), up, DROP_SIZE * scale * (1 - 0.6 * share))
        model = item_model(self._game.registry.survival.items, textures, pickup.item)
        return placed(model.boxes, basis, self._light_at(start))

    def _light_at(self, position: Vector) -> tuple[float, float]:
        sky, block = self._body.chunks.light(cell_from_position(self._body.lattice, position))
        return sky / MAX_LIGHT, block / MAX_LIGHT
