"""Makes the world that the flags ask for."""

from argparse import Namespace

from planetcraft.api import new_simulation
from planetcraft.game.simulation import Simulation
from planetcraft.planet.lattice import FLAT, planet_lattice
from planetcraft.settings import DEFAULT_SIZE


def world_from(flags: Namespace, seed: int) -> Simulation:
    """`seed` applies if no flag gives one."""
    lattice = FLAT if flags.flat else planet_lattice(flags.size or DEFAULT_SIZE)
    return new_simulation(lattice, seed if flags.seed is None else flags.seed, flags.terrain)
