"""Which commands a player's role and mode allow."""

from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.state import PlayerState

ONLY_LOOKS = "a visitor can only look round"
ONLY_CREATIVE = "is not possible in survival. To change over, type: mode creative"


def check_rights(player: PlayerState, command: c.Command) -> None:
    """The console asks too, so that it does not say "done" of what the tick will refuse."""
    if player.role != "owner" and isinstance(command, c.OwnerCommand):
        raise PlanetcraftError("only an owner of this world can do that")
    if player.role == "visitor" and isinstance(command, c.BuilderCommand):
        raise PlanetcraftError(ONLY_LOOKS)
    if player.mode == "survival" and isinstance(command, c.CreativeCommand):
        why = ONLY_CREATIVE if player.role == "owner" else "is not possible in survival"
        raise PlanetcraftError(f"that {why}")
    if player.ride and isinstance(command, c.CreativeCommand):
        raise PlanetcraftError("that is not possible in a rocket")
