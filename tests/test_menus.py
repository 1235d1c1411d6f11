from concurrent.futures import Future
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from PIL import Image
from scenes import BLOCKS, REGISTRY, above, both_shapes, do, make

from planetcraft import Cell, PlanetcraftError
from planetcraft.cli.main import main
from planetcraft.client.preferences import Preferences
from planetcraft.content.blocks.search import find_blocks
from planetcraft.planet.places import place_from_position
from planetcraft.planet.projection import Projection, whole_planet
from planetcraft.scene.map_painter import MapPainter
from planetcraft.scene.overview import SurfaceDiffs
from planetcraft.settings import Settings
from planetcraft.storage import world_list
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.saves import Save
from planetcraft.ui.compass import Bearings
from planetcraft.ui.hud import Hud, hud_panels
from planetcraft.ui.icons import block_icon
from planetcraft.ui.loading import loading_panel
from planetcraft.ui.menus.base import Input
from planetcraft.ui.menus.blocks import BlockMenu
from planetcraft.ui.menus.console import Console
from planetcraft.ui.menus.dialogs import Naming, PauseMenu, Question, SignEditor
from planetcraft.ui.menus.map import MapMenu
from planetcraft.ui.menus.settings import KeysMenu, SettingsMenu
from planetcraft.ui.menus.worlds import NewWorld, WorldList
from planetcraft.ui.messages import message_panels
from planetcraft.ui.style import unit_for

SCREENS = [(640, 360), (1280, 720), (2560, 1440), (800, 1200), (300, 600)]


class User:
    def __init__(self, menu, screen=(1920, 1080)):
        self.stack, self.screen = [], screen
        menu.open_on(self.stack)

    @property
    def menu(self):
        self.stack[-1].fit(self.screen, 1.0)
        return self.stack[-1]

    def press(self, *commands):
        for command in commands:
            self.menu.handle(Input(command))

    def type(self, text):
        self.menu.handle(Input("type", text))

    def point(self, name, across=0.5, down=0.5):
        box = next(it.box for it in self.menu.widgets() if it.name == name)
        self.menu.point(self.menu.pixel((box.x + across * box.width, box.y + down * box.height)))

    def click(self, name, *where):
        self.menu.release()
        self.point(name, *where)
        self.press("click")


def saved(title):
    request = world_list.WorldRequest(
        world_list.free_path(title), WorldMetadata(title, 0, 1, "level")
    )
    with closing(Save.of(request, REGISTRY)) as save:
        save.save()
    return request.path


def map_of(size, went):
    world = make(size)
    pose = world.spawn(above(world.surface(10, 20)))._player.pose
    return MapMenu(world._lattice, pose, {"W" * 60: pose}, lambda _: {(0, 0): Future()}, went)


def every_menu():
    saved("W" * 60)
    preferences = Preferences(Settings())
    return [
        PauseMenu("W" * 60, lambda: [("Settings", print)]),
        Question("Title", "words " * 200, "No", [("Yes", print)]),
        Naming("Rename", "世界" * 30, print),
        SettingsMenu(preferences, str, []),
        KeysMenu(preferences, str),
        WorldList(REGISTRY, print),
        NewWorld(REGISTRY, print, mode="survival"),
        BlockMenu(REGISTRY.textures, make(0).spawn(Cell(0, 0, 0, 128))._player, print),
        map_of(64, print),
    ]


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("scale", [0.5, 1, 2])
def test_everything_fits_on_the_screen(screen, scale):
    unit, hud = unit_for(screen, scale), Hud(tuple(range(1, 10)), 8, Bearings(10, "Here", (20,)))
    panels = hud_panels(REGISTRY.textures, hud, screen, unit)
    assert 2 * panels[1].x + panels[1].picture.width == pytest.approx(screen[0], abs=1)
    panels += message_panels("Saved " + "long/" * 90, "Not saved " * 9, screen, unit)
    for menu in every_menu() if scale != 0.5 else ():
        menu.fit(screen, scale)
        panels += menu.panels(screen)
    for picture, x, y, _ in panels:
        assert 0 <= x <= screen[0] - picture.width
        assert 0 <= y <= screen[1] - picture.height


@pytest.mark.parametrize("screen", [(1, 1), (5, 300), (19, 19), (24, 3), (60, 40), (900, 2)])
def test_a_tiny_window_can_show_anything(screen):
    def mistake(line):
        raise PlanetcraftError("that is wrong " * 9)

    consoles = [
        Console(run, lambda _: ["ab", "ac"], []) for run in (lambda _: "a\tb\nc\td", mistake, str)
    ]
    for console in consoles:
        console.obey(Input("type", "a long line " * 20))
        console.obey(Input("next" if console is consoles[-1] else "accept"))
    for scale in (0.5, 2):
        rows, unit = (("a", "b"),), unit_for(screen, scale)
        panels = hud_panels(
            REGISTRY.textures,
            Hud(tuple(range(1, 10)), 8, Bearings(10, "Here", (20,)), rows, rows),
            screen,
            unit,
        )
        panels += [
            *message_panels("Saved " * 9, "Not saved " * 9, screen, unit),
            loading_panel(screen, "Starting", 0.5),
        ]
        for menu in (*consoles, *every_menu()):
            menu.fit(screen, scale)
            menu.point((0, 0))
            panels += menu.panels(screen)
        assert min(min(panel.picture.size) for panel in panels) >= 1


def test_the_arrow_keys_reach_every_widget():
    for menu in every_menu():
        names = {it.name for it in menu.widgets()} - {""}
        reached = [next(it.name for it in menu.widgets() if it.name)]
        for name in reached:
            for way in ("up", "down", "left", "right"):
                menu.focus_on(name)
                menu.handle(Input(way))
                reached += [menu.focus] * (menu.focus not in reached)
        assert names <= set(reached), type(menu)


def test_a_slider_follows_keys_and_a_drag():
    preferences = Preferences(Settings())
    user = User(SettingsMenu(preferences, str, []))
    user.press("right", "down", "down", "left")
    user.click("Volume", 0.5)
    user.point("Volume", -3)
    assert preferences.settings == Settings("low", view_distance=112, volume=0)


def test_rebinding_a_key_shows_a_conflict_until_it_is_reset():
    user = User(KeysMenu(preferences := Preferences(Settings()), str))
    user.click("fly")
    user.menu.handle(Input("type", "e", "e", "blocks"))
    user.menu.widgets()
    assert preferences.settings.keys["fly"] == ("e",)
    assert user.menu.problem == "“Fly” has the same key as “Blocks or inventory”."
    user.click("Reset all")
    user.press("accept")
    assert preferences.settings != Settings()
    user.click("Reset all")
    user.click("Reset")
    assert preferences.settings == Settings()


def test_a_world_is_made_from_the_form_unless_its_name_is_taken():
    saved("Taken")
    user = User(NewWorld(REGISTRY, (chosen := []).append))
    user.type("taken")
    user.press("accept")
    assert "already a world" in user.menu.problem
    user.type("/2")
    user.press("next")
    user.type("42")
    user.press("next", "next", "left")
    user.click("Create")
    assert [it.metadata for it in chosen] == [WorldMetadata("taken/2", 256, 42, "default")]


def test_deleting_asks_first_and_enter_alone_keeps_the_world():
    path, user = saved("Old"), User(WorldList(REGISTRY, print))
    user.click("Rename")
    user.type("New")
    user.press("accept")
    user.click("Delete")
    user.press("accept")
    assert world_list.listing_of(path).title == "New"
    user.click("Delete")
    user.click("Delete")
    assert not path.exists()


@pytest.mark.parametrize(
    ("typed", "first", "among"),
    [
        ("door", "oak_door", "iron_door"),
        ("wood", "planks", "oak_stairs"),
        ("Wooden Stairs", "oak_stairs", "birch_stairs"),
        ("bed", "red_bed", "blue_bed"),
        ("spruce slabs", "pine_slab", "pine_slab"),
        ("light gray wool", "silver_wool", "silver_wool"),
        ("flowers", "poppy", "red_tulip"),
        ("window", "glass_pane", "glass"),
        ("grass block", "grass", "grass"),
        ("torches", "torch", "torch"),
        ("stone", "stone", "cobblestone"),
    ],
)
def test_blocks_are_found_by_ordinary_words(typed, first, among):
    found = [BLOCKS.names[it] for it in find_blocks(BLOCKS, typed)]
    assert among in found
    assert first in found[: 2 if typed == "flowers" else 1]


def test_the_categories_hold_every_block_and_scroll():
    player = make(0).spawn(Cell(0, 0, 0, 128))
    user, seen = User(BlockMenu(REGISTRY.textures, player._player, partial(do, player))), []
    for category in {BLOCKS.entries[it].category for it in BLOCKS.placeable}:
        user.click(category)
        found = set()
        for _ in range(4):
            found |= {int(it.name) for it in user.menu.widgets() if it.name.isdigit()}
            user.menu.scroll(5)
        seen += found
    assert sorted(seen) == list(BLOCKS.placeable)


def test_every_block_has_an_icon_and_a_shape_has_its_own_outline():
    masks = {
        BLOCKS.names[it]: np.asarray(block_icon(REGISTRY.textures, it, 16))[..., 3] > 0
        for it in BLOCKS.placeable
    }
    assert min(it.sum() for it in masks.values()) > 8
    assert masks["brick"].sum() > masks["brick_stairs"].sum() > masks["brick_slab"].sum()


def test_a_sign_keeps_what_was_typed_however_it_is_left():
    user = User(SignEditor(["Old", "", "", ""], (written := []).append))
    user.type("er")
    user.press("accept")
    user.type("Größe")
    user.press("back")
    assert (written, user.stack) == (["Older\nGröße\n\n"], [])


def test_a_new_world_can_be_level():
    user = User(NewWorld(REGISTRY, (played := []).append))
    user.click("Terrain")
    user.click("Create")
    assert played[0].metadata.terrain == "level"


def test_a_new_world_can_be_for_survival_at_any_difficulty():
    user = User(NewWorld(REGISTRY, (played := []).append))
    for name in ("Mode", "Difficulty", "Create"):
        user.click(name)
    assert (played[0].metadata.mode, played[0].metadata.difficulty) == ("survival", "hard")


def test_the_crosshair_shows_on_white_and_on_black():
    cross = hud_panels(REGISTRY.textures, Hud((1,), 0), (1280, 720), 1.0)[1].picture
    for color in ("white", "black"):
        shown = Image.alpha_composite(Image.new("RGBA", cross.size, color), cross)
        assert np.ptp(np.asarray(shown.convert("L"))) > 200


@both_shapes
def test_a_map_fills_outwards_from_the_player(size):
    world = make(size)
    ground = world.spawn(above(world.surface(40, 100)))._player.collider.ground
    projection = (
        whole_planet(world._lattice, (800, 400))
        if size
        else Projection(world._lattice, (800, 400), 1.0, ground)
    )
    painter = MapPainter(
        world._chunks.terrain, REGISTRY.textures, SurfaceDiffs(world._chunks), projection
    )
    (first, *rest), (x, y) = painter.pieces_from(ground), projection.pixel_of(ground)
    assert first.x <= x <= first.x + first.width and first.y <= y <= first.y + first.height
    assert {first, *rest} == set(painter.pieces())


def test_a_search_puts_a_block_in_the_hand():
    player = make(0).spawn(Cell(0, 0, 0, 128))
    user = User(BlockMenu(REGISTRY.textures, player._player, partial(do, player)))
    user.type("Wool r")
    user.type("ed")
    user.press("accept")
    assert BLOCKS.names[player._player.held] == "red_wool"
    user.menu.handle(Input("type", "e", "e", "blocks"))
    assert not user.stack


@pytest.mark.parametrize(
    ("size", "zoom", "place"), [(512, 0, (45, 90)), (512, -9, (45, 90)), (0, 0, (266, 148))]
)
def test_a_click_on_the_map_travels_to_what_is_under_it(size, zoom, place):
    user = User(map_of(size, (went := []).append))
    user.point("map", 0.75, 0.25)
    user.menu.scroll(zoom)
    user.press("click")
    assert place_from_position(make(size)._lattice, went[0]) == pytest.approx(place, abs=2.5)


@both_shapes
def test_a_map_is_north_up_and_shows_what_was_built(size):
    with make(size and 64) as world:
        for a in range(25, 36):
            for b in range(55, 66):
                world.set_block(above(world.surface(a, b)._replace(layer=127)), "red_wool")
        world.save("w")
    assert main(["map", "map.png", "--world", "w", "--width", "360"]) == 0
    picture = np.asarray(Image.open("map.png"), float)
    y, x = np.nonzero(picture[..., 0] > 1.5 * picture[..., 1])
    assert (x.mean(), y.mean()) == pytest.approx((240, 60) if size else (210, 30), abs=2)
