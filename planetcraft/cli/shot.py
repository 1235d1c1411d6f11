"""`planetcraft shot`: one picture, with no window."""

import math
import sys
from argparse import Namespace
from contextlib import closing

from planetcraft.cli.world_flags import world_to_look_at
from planetcraft.client.preferences import settings_from
from planetcraft.content.builtin import builtin_registry
from planetcraft.errors import PlanetcraftError
from planetcraft.files import check_picture_path, write_picture
from planetcraft.formats.packs import read_pack
from planetcraft.game.constants import EYE_HEIGHT, LOCAL_PLAYER, PLANET, STARTING_HOUR
from planetcraft.game.pose import Gaze
from planetcraft.game.state import BodyState, PlayerState
from planetcraft.planet.lattice import (
    SEA_LEVEL,
    altitude_from_layer,
    column_from_position,
    up_at,
)
from planetcraft.planet.places import forward_from_heading, ground_from_place
from planetcraft.planet.vectors import advanced
from planetcraft.scene.photo import headless_renderer
from planetcraft.storage.saves import Save

# For a body that the player is not on. From here on the moon, the planet is low in the east.
_OUTLOOK = 0.0, -80.0


def take_shot(flags: Namespace) -> None:
    check_picture_path(flags.out)
    settings, request = settings_from(flags), world_to_look_at(flags)
    rendering, renderer = settings.for_rendering("high", flags.view), headless_renderer()
    with closing(Save.of(request, builtin_registry(), read_only=True)) as save:
        pack = read_pack(settings.texture_pack, save.game.registry)
        if pack.problems:
            print(
                *(f"planetcraft: left out: {it}" for it in pack.problems), sep="\n", file=sys.stderr
            )
        hour = STARTING_HOUR if flags.hour is None else flags.hour
        player = None if flags.at else save.simulation.join(LOCAL_PLAYER)
        body = save.game.body(flags.body or (player.body.name if player else PLANET))
        gaze = _gaze(body, player if player and player.body is body else None, flags)
        picture = renderer.photo(
            save.game,
            body.name,
            gaze,
            flags.window,
            hour,
            rendering,
            pack.textures,
            photographer=player,
        )
        write_picture(flags.out, picture)


def _gaze(body: BodyState, player: PlayerState | None, flags: Namespace) -> Gaze:
    chunks, lattice, eye_layer = body.chunks, body.lattice, None
    if player:
        eye_layer = player.collider.layer + EYE_HEIGHT
        ground, forward, pitch = player.collider.ground, player.collider.forward, player.pose.pitch
    else:
        ground, pitch = ground_from_place(lattice, *(flags.at or _OUTLOOK)), 0.0
        forward = forward_from_heading(lattice, ground, 0 if flags.at else 90)
    top = chunks.surface(*column_from_position(lattice, ground))
    floor = max(top.layer + 1, SEA_LEVEL * chunks.terrain.has_sea)
    altitude = altitude_from_layer(lattice, eye_layer or floor + EYE_HEIGHT)
    if flags.altitude is not None:
        altitude = altitude_from_layer(lattice, floor) + flags.altitude
    if altitude < altitude_from_layer(lattice, 0):
        raise PlanetcraftError(f"--altitude {flags.altitude:g} is below the bottom of the world")
    return Gaze(
        advanced(ground, up_at(lattice, ground), altitude),
        forward if flags.heading is None else forward_from_heading(lattice, ground, flags.heading),
        pitch if flags.pitch is None else math.radians(flags.pitch),
    )
