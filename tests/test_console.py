import math

import pytest
from scenes import above, both_shapes, do, make, point, steps_from

from planetcraft import PlanetcraftError
from planetcraft.game.console.interpreter import Interpreter
from planetcraft.game.console.modes import mode_commands
from planetcraft.game.console.travel import TravelCommands
from planetcraft.game.rights import check_rights
from planetcraft.ui.menus.base import Input
from planetcraft.ui.menus.console import Console


class Typist:
    def __init__(self, size, terrain="level"):
        self.world, self.told = make(size, terrain, 1), []
        self.sender = self.world.spawn(above(self.world.surface(0, 0)))
        self.player = self.sender._player
        game = self.world._game, self.player, self.send
        self.commands = Interpreter(
            [*TravelCommands(*game).all(), *mode_commands(*game)],
            self.told.append,
            lambda: self.player.mode == "survival",
        )

    def send(self, command):
        check_rights(self.player, command)
        self.told.append(do(self.sender, command))

    def __call__(self, line):
        return self.commands.run(line) or self.told[-1]

    @property
    def floor(self):
        return self.world.cell_at(self.player.gaze().eye)._replace(layer=127)


@both_shapes
@pytest.mark.parametrize(
    "line", ["tp -25 134", "/TP  -25, 134", "tp 25°S 134°E", "tp \u221225 134."]
)
def test_a_place_may_be_typed_in_many_ways(size, line):
    type_in = Typist(size)
    type_in(line)
    assert type_in.floor == type_in.world.surface(-25, 134)


@both_shapes
def test_waypoints_and_home_lead_back(size):
    type_in = Typist(size)
    type_in("home set")
    home = type_in.floor
    type_in("tp 35.3 45")
    type_in('waypoint Bob\'s "Tür"; 1')
    assert "Bob's" in type_in("waypoint")
    type_in("home")
    assert type_in.floor == home
    type_in('tp bob\'s "tür"; 1')
    assert type_in.floor == type_in.world.surface(35.3, 45)
    type_in('waypoint remove bob\'s "tür"; 1')
    assert "no waypoints" in type_in("waypoint")


@both_shapes
def test_the_time_that_is_set_is_local(size):
    type_in = Typist(size)
    type_in("tp 0 90")
    assert type_in("time 18:30") == "It is 18:30 here"
    type_in("tp 0 0")
    assert type_in("time") == f"It is {12 if size else 18}:30 here"


@both_shapes
def test_every_biome_can_be_found_and_reached(size):
    type_in = Typist(size, "default")
    for biome in type_in.world._chunks.terrain.recipe.biomes:
        assert f"tp {biome.name}" in type_in(f"locate {biome.name.replace('_', ' ')}")
        type_in(f"tp {biome.name}")
        assert type_in.world.biome(type_in.floor) == biome.name
        underfoot = above(type_in.world.cell_at(type_in.player.gaze().eye), -2)
        assert "leaves" not in type_in.world.block(underfoot)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tp hoem", "no waypoint or place named 'hoem'"),
        ("teleport 1 2", "no command 'teleport'"),
        ("sead", "did you mean seed"),
        ("tp 1", "use it like this: tp LATITUDE"),
        ("tp 95 0", "latitude"),
        ("tp nan nan", "no waypoint or place"),
        ("time 25", "use it like this"),
        ("locate moon", "no kind of place named 'moon'"),
        ("waypoint " + "x" * 99, "1 to 60"),
    ],
)
def test_a_mistake_is_explained_and_moves_nobody(line, cause):
    type_in = Typist(64)
    before = type_in.player.position
    with pytest.raises(PlanetcraftError, match=cause):
        type_in(line)
    assert math.dist(type_in.player.position, before) == 0


def test_the_console_completes_and_remembers():
    type_in, history = Typist(64), []
    console = Console(type_in.commands.run, type_in.commands.complete, history)
    for given in ("ti", Input("next"), "noo", Input("next"), Input("accept")):
        console.obey(Input("type", given) if isinstance(given, str) else given)
    type_in("time 3")
    for command in ("up", "accept"):
        console.obey(Input(command))
    assert (history, type_in.told[-1]) == (["time noon"], "It is 12:00 here")
    assert len(type_in("help").splitlines()) == 9


@both_shapes
def test_a_traveller_does_not_arrive_facing_a_wall(size):
    type_in = Typist(size)
    feet = above(type_in.world.surface(20, 30))
    type_in("tp 20 30")
    ahead = type_in.sender.forward
    for cell, steps in steps_from(type_in.world, feet, 3).items():
        if steps > 1 and (point(type_in.world, cell) - point(type_in.world, feet)) @ ahead > 0:
            type_in.world.set_block(above(cell), "stone")
    type_in("tp 20 30")
    assert type_in.floor == above(feet, -1)
    assert type_in.world.raycast(type_in.sender.eye, type_in.sender.forward, 9) is None


@pytest.mark.parametrize(
    ("line", "told"),
    [("tp atlantis", "kinds of place are .*jungle"), ("tp 1", "metres over the ground")],
)
def test_a_mistaken_teleport_says_what_would_do(line, told):
    with pytest.raises(PlanetcraftError, match=told):
        Typist(64, "v1")(line)


def test_survival_refuses_the_creative_commands_until_the_mode_is_changed():
    type_in = Typist(0)
    assert [type_in(it) for it in ("mode Survival", "difficulty hard", "difficulty")] == [
        "Mode: survival",
        "Difficulty: hard",
        "Difficulty: hard",
    ]
    for line in ("tp 5 5", "home", "time noon"):
        with pytest.raises(PlanetcraftError, match="type: mode creative"):
            type_in(line)
    with pytest.raises(PlanetcraftError, match=r"creative \| survival"):
        type_in("mode hardcore")
    assert "It is" in type_in("time")
    assert type_in.commands.complete("t") == ["time "]
    type_in("mode creative")
    type_in("tp 5 5")
    assert type_in.floor == type_in.world.surface(5, 5)
