"""The one door: commands, replays, events, and any number of players and bodies."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from scenes import BLOCKS, REGISTRY, above, both_shapes, do, everywhere, make, plain, point
from stream import Workers

from planetcraft import Cell, Controls, PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.body import Body
from planetcraft.game.constants import OPERATOR, PLANET, TICK
from planetcraft.game.events import BlockEvent
from planetcraft.game.game import Game
from planetcraft.game.pose import Pose
from planetcraft.game.state import Clipboard
from planetcraft.physics.collider import standing_in
from planetcraft.planet.lattice import ground_from_grid, planet_lattice
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.storage.entity_records import EntityRecords
from planetcraft.storage.game_records import records_of
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.saves import Save
from planetcraft.world.volume import Volume

HELD = [BLOCKS.id_of(it) for it in ("brick", "water", "lava", "sand", "torch", "poppy", "lamp")]


def whims(rng, player, near):
    """One of each thing that a player might do next."""
    progress, state, name = rng.random(), rng.choice(HELD), rng.choice("abc")
    model = Volume(np.resize(np.uint16([state, 0, 2]), (40, 21, 3)))
    ground = ground_from_grid(player.body.lattice, near.face, near.i + rng.uniform(0, 40), near.j)
    often = [
        c.SetControls(
            Controls(
                rng.uniform(-0.4, 1),
                rng.uniform(-1, 1),
                *(rng.random() < it for it in (0.5, 0.1, 0.3)),
            )
        ),
        c.Turn(rng.uniform(-1, 1), -0.7 - player.pitch),
        *(
            c.Attack(progress),
            c.Use(progress),
            c.Use(progress),
            c.SetHeld(state),
            c.MarkCorner(progress),
        ),
    ]
    return often * 3 + [
        *(c.Face((1.0, rng.random(), -0.5)), c.SetFlying(rng.random() < 0.2), c.Travel(ground)),
        *(
            c.Teleport(player.waypoints.get(name, player.pose)),
            c.SetHome(),
            c.SetHour(24 * progress),
        ),
        *(c.AddWaypoint(name), c.RemoveWaypoint(name), c.Pick(progress), c.SelectSlot(3)),
        *(
            c.ShiftSlot(-1),
            c.StretchSelection("up", 2),
            c.Move("left", 2),
            c.Stack("north", 1),
            c.Mirror("left"),
            c.Fill(state, "sphere", True),
            c.FillAround(state=state, figure="cylinder", hollow=False, radius=2, height=2),
            c.WriteSign(Cell(0, 0, 0, 128), name),
            c.ClearSelection(),
            c.Fill(state),
            c.Copy(),
        ),
        *(c.Replace(BLOCKS.id_of("dirt"), state), c.Hollow(), c.HoldModel(), c.PutModelAway()),
        *(c.HoldModel(Clipboard(model, "model", {})), c.TurnModel(1), c.LiftModel(1)),
        *(c.Undo(), c.Redo(), c.HoldItem("brick"), c.ClickSlot(0), c.QuickMove(1), c.SortSlots()),
        *(
            c.SpreadStack((2, 3)),
            c.GatherStack(),
            c.SwapSlots(0, 1),
            c.DropItem(),
            c.Craft("stick"),
        ),
        *(c.CloseInventory(), c.Transfer(player.cell, "brick", 1, stores=True)),
        c.Look(player.collider.forward, -0.5, 0.0, player.body.name, player.teleports),
    ]


def everything(game):
    chunks = game.body(PLANET).chunks
    return (
        {key: chunks.snapshot(key).states.tobytes() for key in chunks.edited()},
        {
            name: it
            for name, it in records_of(game, EntityRecords(game).records(True)).items()
            if isinstance(it, bytes)
        },
        [(it.collider, it.selection, len(it.history.done)) for it in game.players.values()],
        [game.entities.rows[name].tolist() for name in ("id", "luck", "mood", "velocity")],
    )


@pytest.mark.parametrize(
    ("size", "near"),
    [(512, Cell(0, 470, 500, 0)), pytest.param(0, Cell(0, -30, 10, 0), marks=pytest.mark.long)],
    ids=["corner", "flat"],
)
def test_minutes_of_play_replay_to_the_same_world(size, near):
    live, rng, seen = make(size, "v1", 1)._simulation, random.Random(1), set()
    recording, events = [], live.game.subscribe()
    live.recording = recording
    with ThreadPoolExecutor(2) as workers:
        live.load_on(workers)
        players = [live.join(name) for name in ("Ann", "Bo")]
        while live.game.seconds < 180:
            player = rng.choice(players)
            if rng.random() < 0.3:
                command = rng.choice(whims(rng, player, near))
                seen.add(type(command))
                live.send(player.id, command)
            if rng.random() < 0.002:
                live.send(OPERATOR, c.Leave(player.id))
                live.join(player.name)
            live.step(rng.choice([0.002, TICK, 0.09]), paused=rng.random() < 0.05)
            # What a renderer would load meanwhile, and in doing so unload.
            if rng.random() < 0.2:
                live.game.body(PLANET).chunks.block(
                    Cell(0, rng.randrange(400), rng.randrange(400), 0)
                )
    assert seen > set(get_args(c.PlayerCommand))
    assert {it.action for it in events.take() if isinstance(it, BlockEvent)} > {"break", "place"}
    assert len(everything(live.game)[0]) > 20
    assert live.game.entities.next_id > 5
    replayed = make(size, "v1", 1)._simulation
    replayed.replay(recording)
    assert everything(replayed.game) == everything(live.game)


@everywhere
def test_a_command_waits_for_the_tick_and_every_reader_hears_of_it(site):
    world, feet = plain(site)
    player, readers = world.spawn(feet), [world._game.subscribe() for _ in range(3)]
    player.face(point(world, above(feet, -1)) - player.eye)
    for _ in range(400):
        world._simulation.send(player._player.id, c.Attack())
        world._simulation.send(player._player.id, c.Undo())
    world._simulation.send(player._player.id, c.Attack())
    assert world.block(above(feet, -1)) == "grass"
    world._simulation.step(0, paused=True)
    assert (world.block(above(feet, -1)), world._game.ticks) == ("air", 0)
    assert [sum(isinstance(it, BlockEvent) for it in each.take()) for each in readers] == [401] * 3


def test_a_player_cannot_send_what_only_the_operator_may():
    world, feet = plain("flat")
    player = world.spawn(feet)
    for command in (c.SetBlock(PLANET, feet, 2), c.Leave(1), c.Join("X"), c.SetDayLength(1)):
        with pytest.raises(PlanetcraftError, match="only a script"):
            do(player, command)
    with pytest.raises(PlanetcraftError, match="only a player"):
        world._execute(c.Attack())
    with pytest.raises(PlanetcraftError, match="cannot be placed"):
        do(player, c.SetHeld(BLOCKS.id_of("bedrock")))


@both_shapes
def test_each_player_undoes_only_their_own_edits(size):
    world, floors = make(size), [Cell(0, 511, 511 - 3 * n, 127) for n in range(2)]
    players = [world.spawn(above(floor)) for floor in floors]
    for player, floor in zip(players, floors, strict=True):
        player.face(point(world, floor) - player.eye)
        do(player, c.Attack())
    assert not world.undo()
    assert do(players[0], c.Undo(), c.Undo()) == "There is nothing to undo"
    assert [world.block(floor) for floor in floors] == ["grass", "air"]


def test_each_named_player_is_saved_and_one_name_plays_once():
    with make(64) as world:
        for slot, name in enumerate(("Ann", "Bo", "")):
            world._simulation.execute(world._simulation.join(name).id, c.SelectSlot(slot))
        with pytest.raises(PlanetcraftError, match="already playing"):
            world._simulation.join("Ann")
        world.save("w")
    with closing(Save.open(Path("w"), REGISTRY)) as save:
        joined = [save.simulation.join(name) for name in ("Bo", "Cy", "Ann")]
        assert [(it.id, it.slot) for it in joined] == [(2, 1), (4, 0), (1, 0)]


def test_scattered_players_load_no_chunk_twice(monkeypatch):
    world, made = make(2048), []
    generate = world._chunks.terrain.generate
    monkeypatch.setattr(
        world._chunks.terrain, "generate", lambda key: made.append(key) or generate(key)
    )
    for number in range(130):
        world.spawn(Cell(number % 6, 8 + 64 * (number // 6), 8, 128))
    world.step(0.3)
    made.clear()
    world.step(0.5)
    assert not made


@everywhere
def test_the_chunks_ahead_of_a_player_are_made_on_the_executor(site, monkeypatch):
    (world, feet), workers, in_a_tick = plain(site), Workers(), []
    player = world.spawn(feet)
    world.step(0.1)
    world._simulation.load_on(workers)
    world.step(0.1)
    workers.finish()
    player.controls, generate = Controls(forward=1, sprint=True), world._chunks.terrain.generate
    for _ in range(120):
        with monkeypatch.context() as patch:
            patch.setattr(
                world._chunks.terrain,
                "generate",
                lambda key: in_a_tick.append(key) or generate(key),
            )
            world.step(0.1)
        workers.finish()
    assert np.linalg.norm(point(world, feet) - player.position) > 40
    assert not in_a_tick


def test_two_bodies_keep_their_own_blocks_gravity_animals_and_history():
    def body(name, size, gravity):
        return Body(
            name, Terrain(planet_lattice(size), REGISTRY.recipe("level"), BLOCKS, 1), gravity
        )

    game, cell = (
        Game(REGISTRY, [body(PLANET, 128, 32.0), body("moon", 64, 5.0)]),
        Cell(0, 63, 63, 128),
    )
    with closing(Save(game, WorldMetadata("", 128, 1, "level"))) as save:
        simulation = save.simulation
        players = [simulation.join(name, (name, above(cell, 40))) for name in game.bodies]
        for name, block in ((PLANET, "brick"), ("moon", "water")):
            simulation.execute(OPERATOR, c.SetBlock(name, cell, BLOCKS.id_of(block)))
        simulation.execute(OPERATOR, c.Spawn("moon", cell._replace(i=30), "sheep"))
        simulation.step(1)
        assert [round(168 - it.collider.layer) for it in players] == [16, 3]
        pose = Pose(
            *standing_in(game.body("moon").lattice, cell._replace(i=9), 0, 0)[:3], body="moon"
        )
        simulation.execute(players[0].id, c.Teleport(pose))
        save.save(Path("w"))
    with closing(Save.open(Path("w"), REGISTRY)) as save:
        game = save.game
        found = [
            (BLOCKS.names[it.chunks.block(cell)], it.gravity, len(game.entities_on(name)))
            for name, it in game.bodies.items()
        ]
        assert found == [("brick", 32, 0), ("water", 5, 1)]
        assert {it.body.name for it in game.absent.values()} == {"moon"}
        assert game.body("moon").updates.waiting > game.body(PLANET).updates.waiting == 0
