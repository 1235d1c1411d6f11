"""What a player sees of their own hand."""

from functools import lru_cache

from planetcraft.content.registry import Registry
from planetcraft.content.tiles import Textures
from planetcraft.render.view import Boxes, Held
from planetcraft.scene.models.avatar import Avatar, limb_models
from planetcraft.scene.models.basis import UPRIGHT, moved
from planetcraft.scene.models.items import item_model
from planetcraft.scene.models.parts import placed


def held_by(avatar: Avatar, registry: Registry, textures: Textures, stride: float) -> Held:
    player, stack = avatar.player, avatar.player.held_stack
    held, name = Held(player.held, avatar.swing, stride), stack.item if stack else ""
    if player.mode == "creative":
        return held
    if avatar.bite < 1:
        held, name = held._replace(bite=avatar.bite), avatar.meal
    items = registry.survival.items
    if items.is_block(name):
        return held._replace(block=registry.blocks.id_of(name))
    if not name:
        return held._replace(model=_arm(registry, player.id), grip="bare")
    model = item_model(items, textures, name).boxes
    return held._replace(model=model, grip="tool" if items[name].tool else "item")


@lru_cache(maxsize=2)
def _arm(registry: Registry, player: int) -> Boxes:
    """Hanging down to the origin. Its parts are listed in the order to draw them."""
    x, y, z = registry.player.joints.hand
    basis = moved(UPRIGHT, (-x / 16, -y / 16, -z / 16), 1.0)
    return placed(limb_models(registry, player, ())["arm", 1], basis, (0.0, 0.0))
