"""Where the other players are: names over those who are near, and markers for those who are not."""

import math

from planetcraft.game.space import transform
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import up_at
from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.places import describe_distance
from planetcraft.planet.vectors import Vector, advanced
from planetcraft.render.camera import Camera
from planetcraft.scene.models.avatar import model_scale, shirt_color
from planetcraft.ui.markers import Mark, Marker, NameTag, on_screen
from planetcraft.ui.style import FADE_STEPS, Color, legible

# In layers.
_CLEAR_WITHIN, _NAMED_WITHIN, _INSIDE = 20.0, 64.0, 0.9
_OVER_THE_EYE, _OVER_A_ROCKET = 0.5, 3.8
_FAINTEST = 0.4
_MOST_NAMED, _MOST_MARKED = 24, 4


class Friends:
    def __init__(self, game: GameState, player: PlayerState) -> None:
        self._game, self._player = game, player

    def marks(self) -> list[Mark]:
        """Of those on the player's body, the nearest first."""
        return [
            Mark("friend", it.name, it.collider.ground, self._color(it))
            for it in self._others()
            if it.body is self._player.body
        ]

    def crew(self) -> list[PlayerState]:
        """The others in the player's rocket."""
        player = self._player
        pilot = player.ride and (player.ride.pilot or player.id)
        return [
            it
            for it in self._game.players.values()
            if it is not player and it.ride and (it.ride.pilot or it.id) == pilot
        ]

    def in_view(self, camera: Camera) -> tuple[tuple[NameTag, ...], tuple[Marker, ...]]:
        """The compass leads to one on this body, so only one on the other gets an arrow."""
        tags, markers, crew = list[NameTag](), list[Marker](), self.crew()
        for it in (it for it in self._others() if it not in crew):
            head = self._over_the_head(it)
            (right, up, ahead), metres = on_screen(camera, head), math.dist(head, camera.eye)
            layers, is_here = metres / camera.scale, it.body is self._player.body
            is_seen = max(abs(right), abs(up)) < ahead
            if is_here and layers < _NAMED_WITHIN:
                if is_seen and layers > _INSIDE:
                    share = mix(1.0, _FAINTEST, smoothstep(_CLEAR_WITHIN, _NAMED_WITHIN, layers))
                    place = right / ahead, up / ahead
                    tags.append(
                        NameTag(it.name, self._color(it), *place, round(FADE_STEPS * share))
                    )
            elif is_seen or not is_here:
                where = describe_distance(_roughly(metres)) if is_here else f"on the {it.body.name}"
                markers.append(Marker(f"{it.name}  {where}", right, up, ahead, self._color(it)))
        return tuple(tags[:_MOST_NAMED]), tuple(markers[:_MOST_MARKED])

    def _others(self) -> list[PlayerState]:
        player, here = self._player, self._player.collider.ground
        return sorted(
            (it for it in self._game.players.values() if it is not player),
            key=lambda it: (it.body is not player.body, math.dist(it.collider.ground, here)),
        )

    def _color(self, player: PlayerState) -> Color:
        return legible(shirt_color(self._game.registry, player.id))

    def _over_the_head(self, other: PlayerState) -> Vector:
        """In the axes of the player's body."""
        lattice, eye = other.body.lattice, other.gaze(self._game.progress).eye
        height = (_OVER_A_ROCKET if other.ride else _OVER_THE_EYE) * model_scale(lattice, eye)
        head = advanced(eye, up_at(lattice, eye), height)
        return transform(self._game, self._player.body.name, other.body.name).point(head)


def _roughly(metres: float) -> float:
    """Painting text is slow, so it should not change in every frame."""
    return float(f"{metres:.2g}")
