"""How survival looks: monsters, drops, players, cracks, the cameras, the launch and beacons."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scenes import BLOCKS, EARTH, REGISTRY, above, everywhere, fill, make, pixels, plain, point

from planetcraft import Cell, Controls
from planetcraft.game.commands import SetBlock
from planetcraft.game.constants import MOON, PLANET
from planetcraft.game.events import BlockEvent, SurvivalEvent
from planetcraft.game.items.stacks import WORN, Stack
from planetcraft.game.pose import Pose
from planetcraft.game.space import transform
from planetcraft.game.survival import drops, rocket
from planetcraft.game.survivor import Digging, Place
from planetcraft.planet.lattice import cell_from_position, column_from_position
from planetcraft.planet.vectors import unit
from planetcraft.render.camera import camera_for
from planetcraft.render.view import GLOWS
from planetcraft.scene.effects.actors import Actors
from planetcraft.scene.effects.glows import beacon_glows, entity_glows
from planetcraft.scene.entity_models import animal_boxes
from planetcraft.scene.models.avatar import model_scale
from planetcraft.scene.models.drops import drop_boxes
from planetcraft.scene.models.items import item_model
from planetcraft.scene.models.parts import Sight
from planetcraft.scene.player_view import PlayerView
from planetcraft.scene.signs import MOST_SIGNS, signs_near
from planetcraft.settings import RenderSettings

ITEMS, TEXTURES = REGISTRY.survival.items, REGISTRY.textures
MONSTERS = [name for name, it in REGISTRY.entities.items() if it.is_monster]
STEADY = RenderSettings(reduced_motion=True, weather=False)


class Watched:
    """A survivor, and their view as the game loop keeps it."""

    def __init__(self, world, cell):
        self.world, self.game, self.api = world, world._game, world.spawn(cell)
        self.player, self.events = self.api._player, world._game.subscribe()
        self.player.mode, self.game.difficulty = "survival", "peaceful"
        self.eyes = PlayerView(self.game, self.player)

    def frame(self, seconds=1 / 30, settings=STEADY):
        body = self.player.body
        self.world.step(seconds)
        self.eyes.animate(seconds)
        if self.player.body is not body:
            self.eyes.follow_to_body()
        for event in self.events.take():
            if isinstance(event, BlockEvent | SurvivalEvent):
                self.eyes.react(event, TEXTURES)
        return self.eyes.view(settings, TEXTURES, True, True)


def count_of(boxes):
    return sum(len(it.middles) for it in boxes)


def test_every_item_has_a_model_and_all_that_is_worn_shows():
    assert {ITEMS.tile_of(it) for it in ITEMS.listed} <= set(BLOCKS.tile_names)
    for name in ITEMS:
        boxes = item_model(ITEMS, TEXTURES, name).boxes
        assert (np.linalg.det(boxes.axes) > 0).all(), name
        assert np.abs(boxes.middles).max() <= 0.6, name
    dressed = {name for it in REGISTRY.player.outfits.values() for name in it.items}
    assert dressed == {name for name, it in ITEMS.listed.items() if it.worn}


@pytest.mark.parametrize("kind", MONSTERS)
def test_a_monster_glows_warns_thrusts_flashes_and_falls(kind):
    world, cell = plain("corner")
    row = world._game.entities.spawn(kind, world._game.body(PLANET), cell)

    def posed(**state):
        for name, value in {"warning": 0, "lunge": 0, "hurt": 0, **state}.items():
            row[name] = value
        return animal_boxes(world._game, PLANET)[0]

    calm, warning = posed(), posed(warning=1.0)
    glows = calm.light[:, 1] >= GLOWS
    assert 2 <= glows.sum() < len(glows)
    assert (np.linalg.det(calm.axes) > 0).all()
    assert (np.linalg.det(warning.axes) > 1.5 * np.linalg.det(calm.axes))[glows].all()
    assert ((posed(lunge=1.0).middles - calm.middles) @ row["forward"]).mean() > 0.2
    assert (posed(hurt=18).light[:, 1] > GLOWS).all()
    assert np.abs(posed(health=0, size=0.6).axes - calm.axes).max() > 0.3


def test_a_lamb_is_small_and_a_fed_sheep_has_a_heart():
    world, cell = plain("edge")
    row = world._game.entities.spawn("sheep", world._game.body(PLANET), cell)
    (grown,) = animal_boxes(world._game, PLANET)
    row["grown_at"] = 9999
    assert np.allclose(animal_boxes(world._game, PLANET)[0].axes, 0.55 * grown.axes)
    row["loves_until"] = 100
    assert count_of(animal_boxes(world._game, PLANET)) == len(grown.middles) + 1


@everywhere
def test_drops_are_drawn_where_they_lie_within_a_budget(site):
    world, cell = plain(site)
    game, player = world._game, world.spawn(cell)._player
    stacks = [Stack(it, 20) for it in ("apple", "grass")] * 250 + [Stack("star_shard")]
    drops.scatter(game, player.body, Pose(*player.collider[:3]), stacks)
    rows, sight = game.entities_on(PLANET), Sight(player.gaze().eye, (0.0, 0.0, 0.0), 0.0)
    (boxes,) = drop_boxes(game, PLANET, TEXTURES, sight, rows)
    assert 751 < len(boxes.middles) <= 751 + 600
    assert np.linalg.norm(boxes.middles - player.position, axis=1).max() < 0.9
    assert boxes.light[-1, 1] == GLOWS
    assert len(list(entity_glows(game, PLANET, rows))) == 2


def test_what_is_picked_up_flies_to_the_player():
    watched = Watched(*plain("edge"))
    eye, start = watched.api.eye, np.add(watched.api.position, 1.8 * np.array(watched.api.forward))
    watched.eyes.react(
        SurvivalEvent("pick_up", 1, PLANET, tuple(start.tolist()), "stone"), TEXTURES
    )
    apart = [math.dist(it.middles[0], eye) for _ in range(9) for it in watched.frame().boxes]
    assert len(apart) == 6
    assert apart == sorted(apart, reverse=True)


def test_each_player_is_drawn_in_their_own_shirt_and_what_they_wear():
    world, cell = plain("corner")
    first, second = (world.spawn(it)._player for it in (cell, world.neighbors(cell)[1]))
    actors = Actors(world._game, PLANET)

    def tiles(player):
        boxes = actors.avatar(player).boxes(TEXTURES)
        heights = np.concatenate([it.middles for it in boxes]) - player.position
        assert 1.7 < (heights @ player.up).max() < 2.1
        return {BLOCKS.tile_names[int(tile)] for it in boxes for tile in it.tiles.flat}

    assert tiles(first) - tiles(second) == {"orange_wool"}
    second.mode, second.slots[0] = "survival", Stack("iron_axe")
    second.slots[WORN.start] = Stack("space_helmet")
    assert tiles(second) >= {"item_iron_axe", "visor"}
    both, one = (actors.props(it, TEXTURES).boxes for it in ((0, 0, 0), first.gaze().eye))
    assert count_of(both) - count_of(one) == count_of(actors.avatar(first).boxes(TEXTURES))


@pytest.mark.parametrize("block", ["marble", "marble_stairs"])
def test_cracks_spread_over_a_block_and_nowhere_else(block, each_profile):
    world, cell = make(0), Cell(0, 0, 0, 128)
    world.set_block(cell, block)
    player = world.spawn(Cell(0, 9, 0, 128))._player

    def look(share):
        player.digging = Digging(cell, world._chunks.block(cell), share)
        return pixels(world, (0.5, 0.5, 130.2), (0, 0, -1), (64, 64), quality="low")

    whole = look(0.0)
    early, late = ((look(it) < 0.6 * whole).all(axis=2) for it in (0.3, 0.95))
    assert 0 < 2 * early.sum() < late.sum() == late[11:53, 11:53].sum()


def test_a_survivor_swings_their_tool_or_hand_and_flinches():
    watched = Watched(*plain("flat"))
    assert watched.frame().held.grip == "bare"
    watched.player.slots[0] = Stack("wooden_pickaxe")
    watched.api.face((1, 0, -1))
    watched.api.controls = Controls(attack=True)
    views = [watched.frame() for _ in range(9)]
    assert {it.held.grip for it in views} == {"tool"}
    assert np.ptp([it.held.swing for it in views]) > 0.7
    assert views[-1].cracks
    assert views[-1].boxes
    watched.eyes.react(SurvivalEvent("hurt", 1, PLANET, watched.api.position), TEXTURES)
    assert watched.frame().roll == 0
    assert 0.01 < watched.frame(settings=replace(STEADY, reduced_motion=False)).roll < 0.06


@everywhere
def test_the_third_person_camera_keeps_out_of_blocks_and_looks_where_the_player_aims(site, rng):
    world, cell = plain(site)
    watched, lattice = Watched(world, cell), world._lattice
    watched.eyes.third_person = True
    view = [watched.frame() for _ in range(12)][-1]
    aimed = np.add(watched.api.eye, 3.2 * np.array(watched.api.forward)) - view.eye
    assert 3 < math.dist(view.eye, watched.api.eye) < 4
    assert np.dot(unit(aimed), camera_for(view, (16, 9)).gaze) > 0.9995
    assert (view.held, bool(view.boxes), abs(view.roll) < 0.01) == (None, True, True)
    fill(world, cell, 3, 4, "stone")
    room = fill(world, cell, 2, 3, "air")
    for _ in range(40):
        watched.api.face(rng.normal(size=3))
        view = watched.frame(0.2)
        near = view.eye + 0.1 * rng.choice((-1, 1), (8, 3))
        assert {cell_from_position(lattice, tuple(it)) for it in near.tolist()} <= room


def test_the_chase_camera_never_jumps_from_boarding_to_standing_on_the_moon():
    world, cell = plain("corner")
    watched = Watched(world, cell)
    game, player = watched.game, watched.player
    player.slots[WORN.start] = Stack("space_helmet")
    last = watched.frame()
    rocket.board(game, player, game.entities.spawn("rocket", player.body, world.neighbors(cell)[1]))
    offset, gaze, seen = (
        np.subtract(last.eye, player.gaze().eye),
        camera_for(last, (16, 9)).gaze,
        set(),
    )
    frames_after = 0
    while frames_after < 50:
        body, rode, eye = player.body.name, bool(player.ride), last.eye
        last = watched.frame()
        turn, camera = transform(game, player.body.name, body), camera_for(last, (16, 9))
        now = np.subtract(last.eye, own := player.gaze(game.progress).eye)
        now /= (scale := model_scale(player.body.lattice, own))
        # In flight it is judged against its rocket, and on landing against the ground.
        step = now - turn.direction(offset) if player.ride else np.subtract(last.eye, eye)
        assert np.linalg.norm(step) < 1.0, (body, rode, player.ride)
        assert np.dot(camera.gaze, turn.direction(gaze)) > 0.99
        assert (
            camera.near / scale < 0.5 * np.linalg.norm(now)
            or not player.ride
            or player.ride.seconds < 1
        )
        offset, gaze, frames_after = now, camera.gaze, frames_after + (not player.ride)
        seen |= {(player.body.name, BLOCKS.tile_names[int(it.tiles[0, 0])]) for it in last.boxes}
        assert game.seconds < 120
    assert seen >= {(PLANET, "smoke"), (PLANET, "exhaust"), (MOON, "exhaust")}
    assert (MOON, "smoke") not in seen
    assert (last.eye, last.lights) == (player.gaze(game.progress).eye, ())


@pytest.mark.parametrize("size", [64, EARTH])
def test_a_beacon_on_the_moon_is_seen_from_home_unless_it_is_on_the_far_side(size):
    world = make(size)
    game, moon = world._game, np.array(world.moon_position)
    eye = tuple((np.array(unit(moon)) * (world._lattice.radius + 3)).tolist())
    dark = pixels(world, eye, moon, (160, 160), hour=0, quality="low")
    near, far = (
        Place(MOON, (*column_from_position(world.moon._lattice, (it, 0.1, 0.1)), 140))
        for it in (1.0, -1.0)
    )
    game.beacons = [far]
    assert not list(beacon_glows(game, PLANET, eye))
    game.beacons = [near]
    lit = pixels(world, eye, moon, (160, 160), hour=0, quality="low")
    assert (np.abs(lit - dark).max(axis=2) > 25)[60:100, 60:100].sum() > 12


def test_a_flat_world_s_beacon_is_seen_from_afar(each_profile):
    world, cell = make(0), Cell(0, 900, 0, 128)
    plain_sky = pixels(world, (0, 0, 135), (1, 0, 0), quality="low")
    world._game.beacons = [Place(PLANET, cell)]
    beam = np.abs(pixels(world, (0, 0, 135), (1, 0, 0), quality="low") - plain_sky).max(axis=2) > 6
    assert beam[:45, 78:82].sum() == beam[:45].sum() > 6


def test_chests_do_not_crowd_out_a_sign():
    world, cell = plain("edge")
    chests = fill(world, cell, 4, 2, "chest")
    assert len(chests) > MOST_SIGNS
    for it in chests:
        write(world, it, b"x")
    world.set_block(above(cell, 7), "stone")
    world.set_block(above(cell, 8), "oak_sign")
    write(world, above(cell, 8), b"Stores")
    assert (
        len(signs_near(world._chunks, TEXTURES, tuple(point(world, cell).tolist())).boxes.middles)
        == 1
    )


def write(world, cell, data):
    world._execute(SetBlock(PLANET, cell, world._chunks.block(cell), data))
