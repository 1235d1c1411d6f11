"""One tick of every animal on a body, and of what all entities have in common."""

from planetcraft.content.arrays import Bools, Floats
from planetcraft.game.constants import TICK
from planetcraft.game.entities.kinds import Traits, keeps_hours
from planetcraft.game.entities.senses import Surroundings, roll
from planetcraft.game.entities.walking import walk
from planetcraft.game.state import Entities
from planetcraft.jit import brief_kernel
from planetcraft.planet.lattice import up_at
from planetcraft.planet.vectors import dot, subtract, vector_of

_TICKS_A_DECISION = 6
_GROWTH_A_TICK = TICK / 0.6
# Out of its hours, each goes in its own time, so that a flock does not vanish at a stroke.
_LEAVES_A_DECISION = _TICKS_A_DECISION * TICK / 3


@brief_kernel
def move_animals(around: Surroundings, animals: Entities) -> tuple[int, int]:
    """Return how many of them call, and how many are left for `move_swarms` to move."""
    calls = swarming = 0
    for index in range(len(animals)):
        animal = animals[index]
        if animal["body"] != around.body:
            continue
        kind = around.kinds[animal["kind"]]
        steps = around.ticks_a_move if kind["walks"] or kind["swarms"] else 1
        animal["steps"] = steps * ((around.ticks + animal["id"]) % steps == 0)
        if not animal["steps"]:
            continue
        animal["calls"] = roll(animal) < steps * kind["calls_a_tick"]
        calls += animal["calls"]
        decides = animal["decides"] = (around.ticks + animal["id"]) % _TICKS_A_DECISION == 0
        up = up_at(around.grid.lattice, vector_of(animal["ground"]))
        if decides and not keeps_hours(kind["hours"], around.sun, up):
            animal["leaves"] |= roll(animal) < _LEAVES_A_DECISION
        growth = -_GROWTH_A_TICK if animal["leaves"] else _GROWTH_A_TICK
        animal["size"] = min(max(animal["size"] + steps * growth, 0.0), 1.0)
        animal["age"], animal["hurt"] = animal["age"] + steps, max(animal["hurt"] - steps, 0)
        if kind["walks"]:
            walk(around, animals, index, decides)
        swarming += kind["swarms"]
    return calls, swarming


@brief_kernel
def find_near(animals: Entities, kinds: Traits, players: Floats, near: Bools) -> None:
    """Those that some player, given as (ground, layer, body), keeps in the world."""
    for index in range(len(animals)):
        animal, near[index] = animals[index], False
        ground, reach = vector_of(animal["ground"]), kinds[animal["kind"]]["leaves_beyond"]
        for player in range(len(players)):
            apart = subtract(ground, vector_of(players[player]))
            # Height counts for half.
            squared = dot(apart, apart) + (animal["layer"] - players[player, 3]) ** 2 / 4
            if squared < reach**2 and animal["body"] == players[player, 4]:
                near[index] = True
                break
