"""`planetcraft shot`: one picture, with no window."""

import math
from argparse import Namespace

from PIL import Image

from planetcraft.app.flags import look_from
from planetcraft.app.worlds import world_from
from planetcraft.errors import PlanetcraftError
from planetcraft.game.player import EYE_HEIGHT, Gaze
from planetcraft.game.simulation import Simulation
from planetcraft.game.start import STARTING_HOUR, start_player
from planetcraft.planet.lattice import (
    SEA_LEVEL,
    altitude_from_layer,
    column_from_position,
    up_at,
)
from planetcraft.planet.places import forward_from_heading, ground_from_place
from planetcraft.planet.vectors import advanced
from planetcraft.scene.photo import studio

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def take_shot(flags: Namespace) -> None:
    out = flags.out
    if out.suffix.lower() not in _SUFFIXES:
        raise PlanetcraftError(f"the name {str(out)!r} must end in one of {', '.join(_SUFFIXES)}")
    if not out.parent.is_dir():
        raise PlanetcraftError(
            f"cannot write {out}: there is no folder {out.parent}; make it first"
        )
    camera, simulation = studio(), world_from(flags, seed=0)
    hour = STARTING_HOUR if flags.hour is None else flags.hour
    gaze = _gaze(simulation, flags)
    picture: Image.Image = camera.photo(
        simulation, gaze, flags.window, hour, look_from(flags, "high")
    )
    try:
        picture.save(out)
    except OSError as error:
        raise PlanetcraftError(
            f"cannot write {out}: {error.strerror}; choose another place"
        ) from error


def _gaze(simulation: Simulation, flags: Namespace) -> Gaze:
    lattice = simulation.lattice
    if flags.at:
        ground, pitch = ground_from_place(lattice, *flags.at), 0.0
        forward = forward_from_heading(lattice, ground, 0)
    else:
        player = start_player(simulation)
        ground, forward, pitch = player.body.ground, player.body.forward, player.pitch
    floor = max(
        simulation.chunks.surface(*column_from_position(lattice, ground)).layer + 1, SEA_LEVEL
    )
    altitude = altitude_from_layer(lattice, floor + EYE_HEIGHT)
    if flags.altitude is not None:
        altitude = altitude_from_layer(lattice, floor) + flags.altitude
    if altitude < altitude_from_layer(lattice, 0):
        raise PlanetcraftError(f"--altitude {flags.altitude:g} is below the bottom of the world")
    return Gaze(
        advanced(ground, up_at(lattice, ground), altitude),
        forward if flags.heading is None else forward_from_heading(lattice, ground, flags.heading),
        pitch if flags.pitch is None else math.radians(flags.pitch),
    )
