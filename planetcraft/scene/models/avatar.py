"""A player as others see them: how they are moving, and the boxes that show it."""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np

from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.entities import VARIETIES
from planetcraft.content.player_model import Limb
from planetcraft.content.registry import Registry
from planetcraft.content.tiles import Textures, average_color
from planetcraft.game.constants import EYE_HEIGHT
from planetcraft.game.items.stacks import WORN
from planetcraft.game.space import transform
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.atmosphere import edge_of_space
from planetcraft.planet.lattice import (
    LAYERS,
    Lattice,
    cell_from_position,
    is_round,
    layer_from_position,
    scale_at,
    up_at,
)
from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.orbit import CLEAR_OF_SPACE
from planetcraft.planet.orientation import orientation_of
from planetcraft.planet.vectors import Vector, advanced, cross, dot, length, leveled, scaled, unit
from planetcraft.render.view import GLOWS, Boxes
from planetcraft.scene.entity_models import rigid_model
from planetcraft.scene.models.basis import (
    ORIGIN,
    Basis,
    basis_at,
    moved,
    parked_heading,
    rotated,
)
from planetcraft.scene.models.items import block_model, item_model
from planetcraft.scene.models.parts import Box, boxes_of, model_of, placed

ROCKET_MIDDLE = 2.4
"""In layers from its foot. It turns about there."""
_RADIANS_A_LAYER = 2.3
# Of a blow, a meal and a flinch. A digger's blows keep time with their sound.
_SWING_SECONDS, _DIG_SECONDS, _BITE_SECONDS, _HURT_SECONDS = 0.2, 0.25, 0.6, 0.35
_MOST_GLANCE = 0.8


def model_scale(lattice: Lattice, position: Vector) -> float:
    """Metres to a layer. In space it is 1, so that it does not matter which body is underfoot."""
    scale = scale_at(lattice, min(layer_from_position(lattice, position), LAYERS))
    return mix(scale, 1.0, _depth_in_space(lattice, position))


def _depth_in_space(lattice: Lattice, position: Vector) -> float:
    """It is 1 from well before a change of body."""
    out = length(position) / edge_of_space(lattice) if is_round(lattice) else 0.0
    return smoothstep(0.9, (1 + CLEAR_OF_SPACE) / 2, out)


class Avatar:
    def __init__(self, game: GameState, player: PlayerState) -> None:
        self._game, self.player, self._body = game, player, player.body.name
        self.swing = self.bite = self.hurt = 1.0
        """Each runs from 0 to 1 as it happens."""
        self.meal = ""
        self._stride = self._pace = self._crouch = self._swim = self._flight = 0.0
        self._ahead = parked_heading(player.ride.nose) if player.ride else player.collider.forward
        self._rides = bool(player.ride)

    def animate(self, seconds: float) -> None:
        player, collider = self.player, self.player.collider
        self.swing += seconds / (_DIG_SECONDS if player.digging else _SWING_SECONDS)
        self.swing = self.swing % 1 if player.digging else min(self.swing, 1.0)
        self.bite = min(self.bite + seconds / _BITE_SECONDS, 1.0)
        self.hurt = min(self.hurt + seconds / _HURT_SECONDS, 1.0)
        speed, ease = min(length(collider.velocity), 7.0), -math.expm1(-10 * seconds)
        self._stride += _RADIANS_A_LAYER * speed * seconds
        self._pace = mix(self._pace, min(speed / 4.3, 1.2), ease)
        self._flight = mix(self._flight, player.flying, ease)
        self._crouch = mix(self._crouch, player.controls.sneak and collider.on_ground, ease)
        is_adrift = not (collider.on_ground or player.flying)
        self._swim = mix(self._swim, is_adrift and self._is_in_liquid(), ease / 2)

    def turn(self, seconds: float) -> None:
        """The trunk trails the gaze. It is only needed while they are seen."""
        player, ahead, was_riding = self.player, self._heading(), self._rides
        up = player.ride.nose if player.ride else player.up
        wanted = parked_heading(up) if player.ride else player.collider.forward
        glance, self._rides = _bearing(ahead, up, wanted), bool(player.ride)
        if self._rides != was_riding:
            glance = 0.0
        elif player.ride:
            glance *= math.exp(-0.7 * seconds)
        else:
            glance *= math.exp(-8 * (self._pace + (self.swing < 1)) * seconds)
            glance = min(max(glance, -_MOST_GLANCE), _MOST_GLANCE)
        self._ahead = rotated(basis_at(ORIGIN, wanted, up, 1.0), ORIGIN, (-glance, 0.0, 0.0)).ahead

    def basis(self) -> Basis:
        """At their feet, or at the foot of their rocket."""
        player, lattice = self.player, self.player.body.lattice
        eye = (gaze := player.gaze(self._game.progress)).eye
        up, scale, ahead = up_at(lattice, eye), model_scale(lattice, eye), self._heading()
        height = EYE_HEIGHT if player.flying else player.eye_height
        # In space nothing may depend on which way is up, since that changes with the body.
        free = _depth_in_space(lattice, eye)
        if ride := player.ride:
            eye = advanced(eye, up, scale * (ROCKET_MIDDLE - height) * (1 - free))
            up, height = ride.nose, ROCKET_MIDDLE
        elif free:
            looks, right = orientation_of(up, gaze.forward, gaze.pitch, gaze.roll)
            up = unit(advanced(scaled(up, 1 - free), cross(right, looks), free))
            ahead = advanced(scaled(ahead, 1 - free), looks, free)
        ahead = unit(level) if length(level := leveled(ahead, up)) > 1e-6 else parked_heading(up)
        return basis_at(advanced(eye, up, -scale * height), ahead, up, scale)

    def boxes(self, textures: Textures) -> list[Boxes]:
        player, registry, basis = self.player, self._game.registry, self.basis()
        chunks = player.body.chunks
        sky, block = chunks.light(cell_from_position(chunks.lattice, player.gaze().eye))
        light = sky / MAX_LIGHT, block / MAX_LIGHT
        if player.ride:
            return [placed(rigid_model(registry, "rocket"), basis, light)]
        if self.hurt < 0.4:
            light = light[0], GLOWS + 0.5 - 0.5 * self.hurt
        limbs = self._limbs(basis)
        worn = tuple(it.item for it in player.slots[WORN.start : WORN.stop] if it)
        models = limb_models(registry, player.id, worn)
        boxes = [placed(model, limbs[limb], light) for limb, model in models.items()]
        if held := self._held(textures, limbs["arm", 1]):
            boxes.append(placed(*held, light))
        return boxes

    def _heading(self) -> Vector:
        if (body := self.player.body.name) != self._body:
            self._ahead = transform(self._game, body, self._body).direction(self._ahead)
            self._body = body
        return self._ahead

    def _is_in_liquid(self) -> bool:
        chunks = self.player.body.chunks
        cell = cell_from_position(chunks.lattice, self.player.position)
        return bool(chunks.blocks.table.liquid[chunks.block(cell)])

    def _limbs(self, basis: Basis) -> dict[tuple[Limb, int], Basis]:
        """By limb, and 1 for the right one or -1 for the left."""
        joints, gaze = self._game.registry.player.joints, self.player.gaze(self._game.progress)
        now, pace, crouch, swim = self._game.seconds, self._pace, self._crouch, self._swim
        flinch = 0.25 * math.sin(math.pi * self.hurt)
        lean = -min(pace, 1.0) * (1.2 * min(2 * swim * pace, swim) + 0.55 * self._flight)
        basis = moved(basis, (0.0, -0.18 * crouch, 0.0), 1.0)
        basis = rotated(basis, _in_layers(joints.neck), (0.0, lean, 0.0))
        blow, bow = math.sin(math.pi * self.swing), flinch - 0.5 * crouch - 0.05 * pace
        trunk = moved(basis, (0.0, 0.0, -0.14 * crouch), 1.0)
        trunk = rotated(trunk, _in_layers(joints.hip, 0), (0.25 * blow, bow, 0.0))
        grounded = 1 - _depth_in_space(self.player.body.lattice, gaze.eye)
        glance = grounded * _bearing(self._ahead, self.player.up, gaze.forward) - 0.25 * blow
        nod = min(max(grounded * gaze.pitch - lean - bow, -1.1), 1.1)
        limbs: dict[tuple[Limb, int], Basis] = {
            ("trunk", 1): trunk,
            ("head", 1): rotated(trunk, _in_layers(joints.neck), (glance, nod, 0.0)),
        }
        step = 0.75 * math.sin(self._stride) * pace * (1 - self._flight)
        for side in (1, -1):
            kick = mix(side * step, 0.35 * side * math.sin(9 * now), swim)
            kick += self._flight * (0.12 * side - 0.15)
            reach = mix(-side * step, 1.6 + 1.2 * math.sin(4.5 * now + side * math.pi / 2), swim)
            spread = 0.06 + 0.025 * math.sin(1.7 * now) + 0.4 * max(swim, self._flight)
            inward = 0.0
            if side == 1:
                meal = smoothstep(0.0, 0.5, math.sin(math.pi * self.bite))
                reach = 0.6 * reach + 0.3 if self.player.held_stack or self.player.held else reach
                reach = mix(mix(reach, 1.7 + 0.6 * gaze.pitch, blow), 1.9, meal)
                inward = 0.2 * blow + 0.6 * meal
            shoulder, hip = _in_layers(joints.shoulder, side), _in_layers(joints.hip, side)
            limbs["arm", side] = rotated(trunk, shoulder, (inward, reach, side * spread))
            limbs["leg", side] = rotated(basis, hip, (0.0, kick + 0.15 * crouch, 0.0))
        return limbs

    def _held(self, textures: Textures, arm: Basis) -> tuple[Boxes, Basis] | None:
        registry, stack, block = self._game.registry, self.player.held_stack, self.player.held
        name = self.meal if self.bite < 1 else stack.item if stack else ""
        if not (name or block):
            return None
        hand = moved(arm, _in_layers(registry.player.joints.hand), 1.0)
        if not name:
            return block_model(textures, block).boxes, moved(hand, (0.0, 0.14, 0.0), 0.45)
        model = item_model(registry.survival.items, textures, name).boxes
        if registry.survival.items[name].tool:
            return model, moved(rotated(hand, ORIGIN, (0.0, -0.6, 0.0)), (0.0, 0.24, 0.24), 0.8)
        return model, moved(hand, (0.0, 0.16, 0.02), 0.45)


@lru_cache(maxsize=64)
def limb_models(
    registry: Registry, player: int, worn: tuple[str, ...]
) -> dict[tuple[Limb, int], Boxes]:
    """A player's id chooses their shirt and their face."""
    model, limbs = registry.player, defaultdict[tuple[Limb, int], list[Box]](list)
    variety = (player - 1) % VARIETIES
    layers = [(model.parts, _shirt(registry, player))] + [
        (it.parts, it.items[name])
        for it in model.outfits.values()
        for name in worn
        if name in it.items
    ]
    for parts, skin in layers:
        for part in parts:
            quarter = np.multiply((variety % 2, variety // 2, 0), 0.5 * bool(part.varies))
            for side in (1, -1)[: 1 + part.paired]:
                limbs[part.limb, side if part.limb in ("arm", "leg") else 1] += [
                    it._replace(window=quarter + list(it.window))
                    for it in boxes_of(part, registry.blocks.tile_names, side, skin)
                ]
    return {limb: model_of(boxes) for limb, boxes in limbs.items()}


@lru_cache(maxsize=128)
def shirt_color(registry: Registry, player: int) -> tuple[int, int, int]:
    tile = registry.textures.pixels[registry.blocks.tile_names.index(_shirt(registry, player))]
    red, green, blue = average_color(tile).tolist()
    return red, green, blue


def _shirt(registry: Registry, player: int) -> str:
    return registry.player.shirts[(player - 1) % len(registry.player.shirts)]


def _in_layers(point: Vector, side: int = 1) -> Vector:
    return side * point[0] / 16, point[1] / 16, point[2] / 16


def _bearing(ahead: Vector, up: Vector, toward: Vector) -> float:
    """In radians to the left."""
    return math.atan2(dot(toward, cross(up, ahead)), dot(toward, ahead))
