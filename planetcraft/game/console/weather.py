"""The console's `weather` command."""

from collections.abc import Callable

from planetcraft.game.console.interpreter import ConsoleCommand, UsageError
from planetcraft.game.state import GameState, PlayerState
from planetcraft.game.weather.conditions import conditions_at
from planetcraft.game.weather.fronts import RAIN, STORM, nearest_front
from planetcraft.planet.places import describe_place, describe_way

# A little way in, so that something is falling at the place that is named.
_WELL_INSIDE = 0.1


def weather_command(
    game: GameState, player: PlayerState, is_shown: Callable[[], bool]
) -> ConsoleCommand:
    def run(words: str) -> str:
        if words:
            raise UsageError
        terrain, here = player.body.chunks.terrain, player.collider.ground
        if terrain.recipe.cloud_cover <= 0:
            return "This world has no weather"
        lattice, seconds = terrain.lattice, game.seconds
        rows = [f"Here\t{conditions_at(terrain, here, seconds).name}"]
        for title, severity in (("front", RAIN), ("storm", STORM)):
            way = "none for now"
            if found := nearest_front(terrain, here, seconds, severity + _WELL_INSIDE):
                way = f"{describe_place(lattice, found)}, {describe_way(lattice, here, found)}"
            rows.append(f"Nearest {title}\t{way}")
        return "\n".join(rows + ["Not shown\tweather is off in the settings"] * (not is_shown()))

    return ConsoleCommand("weather", "Tell the weather here, and find the nearest front", run)
