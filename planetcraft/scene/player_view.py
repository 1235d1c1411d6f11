"""What one player sees: their camera, their target, what they hold and the light that it gives."""

import math
from dataclasses import replace

from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.tiles import Textures
from planetcraft.game import aim
from planetcraft.game.events import BlockEvent, SurvivalEvent
from planetcraft.game.pose import Gaze
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import LAYERS, scale_at
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import advanced, cross, length, scaled
from planetcraft.render.view import Companion, Outline, PointLight, Signs, View
from planetcraft.scene.edit_preview import EditPreview
from planetcraft.scene.effects.actors import Actors
from planetcraft.scene.follow_camera import FollowCamera
from planetcraft.scene.models.avatar import model_scale
from planetcraft.scene.models.hand import held_by
from planetcraft.scene.signs import signs_near
from planetcraft.scene.viewpoint import companion_from, view_from
from planetcraft.scene.weather import WeatherScene
from planetcraft.settings import RenderSettings
from planetcraft.world.joins import form_at

_RADIANS_A_LAYER = 1.7
_SPRINT_ZOOM = 1.09
_FLAME = (1.5, 0.88, 0.42)
# In layers from the eye. Without it, the near plane of a high camera would cut its own player off.
_NEAREST_ACTOR, _NEAREST_ROCKET = 1.0, 4.0
_STEP_BETWEEN_SIGNS = 1.0
# The target may lag this many metres behind the aim, for less than one frame of any screen.
_LAGGING_AIM, _SECONDS_BETWEEN_AIMS = 0.3, 0.005


class PlayerView:
    def __init__(self, game: GameState, player: PlayerState) -> None:
        self._game, self._player = game, player
        self.third_person = False
        self._stride, self._zoom = 0.0, 1.0
        self._actors = Actors(game, player.body.name, player)
        self._avatar = self._actors.avatar(player)
        self._camera = FollowCamera(game, self._avatar)
        self.follow_to_body()

    def follow_to_body(self) -> None:
        """Forget all that was of the last."""
        player = self._player
        self._actors.move_to(player.body.name)
        self._preview = EditPreview(player)
        self._weather = WeatherScene(player.body.chunks)
        self._companion: tuple[object, Companion | None] = None, None
        self._changes = player.body.chunks.subscribe()
        self._aimed, self._signs_from = (math.inf,) * 7, (math.inf,) * 3
        self._aimed_at = 0.0
        self._target: Outline | None = None
        self._signs: Signs | None = None
        self._textures: Textures | None = None

    def swing(self) -> None:
        self._avatar.swing = 0.0

    def react(self, event: BlockEvent | SurvivalEvent, textures: Textures) -> None:
        self._actors.react(event, textures)

    def animate(self, seconds: float) -> None:
        collider, controls = self._player.collider, self._player.controls
        self._actors.step(seconds, self._unseen())
        self._camera.animate(seconds)
        self._stride += _RADIANS_A_LAYER * length(collider.velocity) * seconds * collider.on_ground
        sprints = controls.sprint and controls.forward > 0 and not controls.sneak
        self._zoom = mix(self._zoom, _SPRINT_ZOOM if sprints else 1.0, -math.expm1(-9 * seconds))

    def view(
        self, settings: RenderSettings, textures: Textures, shows_hand: bool, shows_preview: bool
    ) -> View:
        game, player = self._game, self._player
        own = player.gaze(game.progress)
        gaze = self._camera.gaze(self.third_person, shakes=not settings.reduced_motion)
        props = self._actors.props(gaze.eye, textures, unseen := self._unseen())
        zoom, stride = (1.0, 0.0) if settings.reduced_motion else (self._zoom, self._stride)
        # Rounded, so that the last of a zoom does not make every frame's settings new.
        if (fov := settings.fov * round(zoom, 4)) != settings.fov:
            settings = replace(settings, fov=fov)
        lines, beads = self._preview.figures(game.progress) if shows_preview else ((), ())
        self._look_again(own, textures)
        if self._companion[0] != (key := (game.ticks, settings.weather)):
            self._companion = key, companion_from(game, player.body.name, settings)
        return view_from(
            game,
            player.body.name,
            gaze,
            settings,
            textures,
            props.boxes + beads,
            props.glows,
            weather=self._weather.around(gaze.eye, game.seconds, settings),
            companion=self._companion[1],
            lines=lines,
            lights=props.lights or self._lights(own),
            signs=self._signs,
            target=self._target if shows_hand and not player.ride else None,
            cracks=props.cracks,
            held=held_by(self._avatar, game.registry, textures, stride)
            if shows_hand and unseen
            else None,
            nearest=math.inf if unseen else self._nearest(gaze),
        )

    def _unseen(self) -> PlayerState | None:
        return self._player if self._camera.is_at_eye and not self._player.ride else None

    def _nearest(self, gaze: Gaze) -> float:
        layers = _NEAREST_ROCKET if self._player.ride else _NEAREST_ACTOR
        return layers * model_scale(self._player.body.lattice, gaze.eye)

    def _lights(self, gaze: Gaze) -> tuple[PointLight, ...]:
        player = self._player
        if not (level := int(self._game.registry.blocks.table.light[player.held])):
            return ()
        # Within the player's radius, so that it is never behind a wall.
        aside = 0.25 * scale_at(player.body.lattice, min(player.collider.layer, LAYERS))
        hand = advanced(
            advanced(gaze.eye, cross(gaze.forward, player.up), aside), player.up, -aside
        )
        return (PointLight(hand, _FLAME, 13.0 * level / MAX_LIGHT),)

    def _look_again(self, gaze: Gaze, textures: Textures) -> None:
        """For the target and for signs, if the blocks or the gaze have changed enough to matter."""
        chunks, is_edited = self._player.body.chunks, any(self._changes.take())
        aiming = *gaze.eye, *scaled(gaze.forward, aim.REACH), gaze.pitch * aim.REACH
        is_recent = 0 < self._game.seconds - self._aimed_at < _SECONDS_BETWEEN_AIMS
        if is_edited or math.dist(aiming, self._aimed) > (_LAGGING_AIM if is_recent else 1e-6):
            self._aimed, self._aimed_at, self._target = aiming, self._game.seconds, None
            if hit := aim.target(self._player, self._game.progress):
                boxes = form_at(chunks, hit.cell, chunks.block(hit.cell)).aimed
                self._target = Outline(hit.cell, boxes)
        has_moved = math.dist(gaze.eye, self._signs_from) > _STEP_BETWEEN_SIGNS
        if is_edited or has_moved or textures is not self._textures:
            self._signs_from, self._textures = gaze.eye, textures
            self._signs = signs_near(chunks, textures, gaze.eye)
