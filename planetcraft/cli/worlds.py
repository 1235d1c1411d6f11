"""`planetcraft worlds`: lists the saved worlds."""

from argparse import Namespace

from planetcraft.paths import worlds_folder
from planetcraft.storage import world_list


def print_worlds(flags: Namespace) -> None:
    worlds = world_list.list_worlds()
    for world in worlds:
        about = world.metadata.describe() if world.metadata else world.problem
        print(f"{world.title}\n    {about}\n    played {world.played:%Y-%m-%d %H:%M}: {world.path}")
    if not worlds:
        print(f"There are no worlds yet in {worlds_folder()}")
