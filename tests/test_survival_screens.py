"""The inventory, crafting and journal screens and the HUD, worked as a player would."""

from itertools import product
from types import SimpleNamespace

import pytest
from scenes import REGISTRY, above, do

from planetcraft import World
from planetcraft.client.bindings import Bindings
from planetcraft.client.landmarks import Landmarks
from planetcraft.client.player_input import PlayerInput
from planetcraft.client.survivor_hud import SurvivorHud
from planetcraft.desktop.input_events import InputEvents, KeyPress
from planetcraft.game import commands as c
from planetcraft.game.events import SurvivalEvent
from planetcraft.game.items.scope import goals_of
from planetcraft.game.items.stacks import CURSOR, OWN_SLOTS, Stack
from planetcraft.game.survival.vitals import hurt
from planetcraft.game.survivor import Vitals
from planetcraft.planet.lattice import column_from_position
from planetcraft.settings import Settings
from planetcraft.ui.hints import survivor_hints
from planetcraft.ui.hud import Hud, hud_panels
from planetcraft.ui.menus.inventory import InventoryMenu
from planetcraft.ui.menus.journal import JournalMenu
from planetcraft.ui.style import unit_for
from planetcraft.ui.survival.items import ItemArt, describe_stack

ART = ItemArt(REGISTRY.survival.items, REGISTRY.textures)


def named(*actions):
    return ", ".join(actions).upper()


class Survivor:
    def __init__(self, terrain="level", **carried):
        self.world = World.flat(1, terrain, "survival")
        self.cell = above(self.world.surface(0, 0))
        self.script = self.world.spawn(self.cell)
        self.game, self.player = self.world._game, self.script._player
        self.bindings, self.stack = Bindings(Settings()), []
        for slot, stack in enumerate(carried.items()):
            self.player.slots[slot] = Stack(*stack)

    def send(self, command):
        do(self.script, command)

    def face(self, block):
        """Put it down nearby, and aim at it."""
        self.world.set_block(cell := self.cell._replace(i=self.cell.i + 2), block)
        eye, middle = self.player.gaze().eye, self.world.center(cell)
        self.send(c.Face(tuple(b - a for a, b in zip(eye, middle, strict=True))))
        return cell

    def open(self, block=""):
        if block:
            self.face(block)
            self.send(c.Use())
        self.menu = InventoryMenu(self.game, self.player, ART, self.send, named, block)
        self.menu.open_on(self.stack)
        self.menu.fit((1280, 720), 1.0)
        return self

    def point(self, name):
        name = f"slot {name}" if isinstance(name, int) else name
        box = next(it.box for it in self.menu.widgets() if it.name == name)
        self.menu.point(self.menu.pixel((box.x + box.width / 2, box.y + box.height / 2)))

    def press(self, *keys, double=False, **how):
        for key in keys:
            press = KeyPress(key, key * (len(key) == 1), **how)
            self.menu.handle(self.bindings.for_menu(press)._replace(double=double))

    def click(self, first, *dragged, key="mouse_left", **how):
        self.point(first)
        self.press(key, **how)
        for name in dragged:
            self.point(name)
        self.menu.release()

    def counts(self, *slots):
        return [it.count if (it := self.menu._slots[n]) else 0 for n in slots]

    def rows(self):
        return [it for it in self.menu.widgets() if it.name.startswith("recipe")]


def test_the_mouse_splits_spreads_deals_gathers_and_carries():
    user = Survivor(dirt=40).open()
    user.click(0, key="mouse_right")
    user.click(9, 12)
    assert user.counts(0, 9, 10, 11, 12, CURSOR) == [20, 5, 5, 5, 5, 0]
    user.click(0)
    user.click(18, 20, key="mouse_right")
    assert user.counts(18, 19, 20, CURSOR) == [1, 1, 1, 17]
    user.click(1)
    user.click(9)
    user.click(9, double=True)
    user.click(2)
    user.click(2, 35)
    assert user.counts(2, 35, CURSOR) == [0, 40, 0]


def test_keys_over_a_slot_swap_and_drop_and_a_click_outside_throws():
    user = Survivor(dirt=10, sand=5, stick=3).open()
    user.point(0)
    user.press("q", "5")
    user.point(1)
    user.press("q", control=True)
    user.click(2)
    user.menu.point((1, 1))
    user.press("mouse_right", "e")
    assert user.script.inventory == {"dirt": 9, "stick": 2}
    assert user.counts(4, CURSOR) == [9, 0]
    assert not user.stack


def test_a_chest_takes_a_shift_drag_and_sorts_and_is_shut_with_the_screen():
    user = Survivor(dirt=10, sand=5, stick=3).open("chest")
    user.click(0, 2, shift=True)
    user.click("Sort chest")
    assert (user.script.inventory, user.counts(OWN_SLOTS)) == ({}, [3])
    user.press("escape")
    assert not user.player.opened


def test_a_gamepad_crafts_and_moves_stacks():
    user = Survivor(log=3, iron_boots=1).open()
    user.press("pad_right_bumper", "pad_a")
    assert user.script.inventory["planks"] == 4
    user.press("pad_y", "pad_left_bumper", "pad_right", "pad_y", "pad_right", "pad_x", "pad_up")
    user.press("pad_a", "pad_right_thumb", "pad_b")
    assert user.player.slots[39] == Stack("iron_boots")
    assert user.counts(2, 29) == [6, 5]


def test_the_list_leads_to_the_goal_and_craft_keeps_to_the_chosen_recipe():
    user = Survivor(birch_log=3, coal=2).open()
    user.player.goals_met.add("wood")
    assert [it.visual.item for it in user.rows()[:2]] == ["birch_planks", "crafting_table"]
    for _ in range(5):
        user.click("Craft")
    assert user.script.inventory == {"birch_planks": 12, "coal": 2}
    user.click(user.rows()[1].name, shift=True)
    assert user.script.inventory["crafting_table"] == 3


def test_a_search_shows_what_is_missing_and_a_need_leads_to_its_recipe():
    user = Survivor(iron_ore=2, stick=2).open("furnace")
    user.press(*"iron_pickaxe")
    parts = [it.visual for it in user.menu.widgets() if it.name.startswith("need")]
    assert [(it.amount, it.is_missing) for it in parts] == [
        ("0 / 3", True),
        ("2 / 2", False),
        ("not near", True),
    ]
    user.click("need 0")
    assert any("needs fuel" in getattr(it.visual, "text", "") for it in user.menu.widgets())
    user.player.slots[2] = Stack("coal")
    user.click(2, shift=True)
    user.click("Craft all")
    assert user.script.inventory == {"iron_ingot": 2, "stick": 2}


def test_a_tooltip_tells_of_wear_and_of_what_a_thing_is_for():
    assert "30 of 80 uses left" in describe_stack(ART.items, Stack("wooden_axe", 1, 50))
    assert describe_stack(ART.items, Stack("apple")) == ("Apple", "Food 4")
    assert ART.icon("lost:thing", 16).getbbox()


def test_the_journal_keeps_later_goals_a_surprise_and_names_the_keys():
    user = Survivor()
    user.player.goals_met.add("wood")
    widgets = JournalMenu(user.game, user.player, named).widgets()
    assert [it.name for it in widgets if it.name] == ["wood", "bench", "Close"]
    assert any("Press BLOCKS." in getattr(it.visual, "text", "") for it in widgets)


@pytest.mark.parametrize("screen", [(640, 360), (1920, 1080), (300, 600), (1, 1), (24, 3)])
def test_the_screens_and_the_hud_fit_any_window(screen):
    user = Survivor(dirt=64, coal=3).open("furnace")
    user.player.slots[2] = Stack("iron_axe", 1, 9)
    user.player.vitals = Vitals(7, 3, 0.5, 0.5, 0.5, burning=1)
    hud, panels = SurvivorHud(user.game, user.player, named), []
    for action, subject in (("pick_up", "coal"), ("goal", "wood"), ("die", "cinder")):
        hud.react(SurvivalEvent(action, 1, "planet", (0, 0, 0), subject))
    shown = Hud((), 0, None, (), survivor_hints(named), (), hud.status(ART.textures), hud.banner())
    user.point(2)
    for scale, menu in product((1, 2), (user.menu, JournalMenu(user.game, user.player, named))):
        menu.fit(screen, scale)
        panels += [*menu.panels(screen)]
        panels += hud_panels(ART.textures, shown, screen, unit_for(screen, scale))
    assert min(min(it.picture.size) for it in panels) >= 1
    for picture, x, y, _ in panels * (min(screen) > 100):
        assert 0 <= x <= screen[0] - picture.width
        assert 0 <= y <= screen[1] - picture.height


def test_a_death_names_its_cause_and_the_way_to_the_grave():
    user = Survivor(dirt=1)
    hud, events = SurvivorHud(user.game, user.player, named), user.game.subscribe()
    user.player.vitals = Vitals()
    hurt(user.game, user.player, 20, "prowler")
    user.world.step(0.1)
    for event in events.take():
        hud.react(event)
    (mark,), (way,) = hud.landmarks.marks(), hud.status(ART.textures).card.ways
    assert (hud.banner().title, mark.glyph) == ("A prowler killed you", "grave")
    assert way[1].removeprefix("Grave: ") in hud.banner().text


def test_the_goals_place_is_marked_once_another_thread_has_found_it():
    user = Survivor("default")
    user.player.goals_met.update(it.name for it in goals_of(user.game)[:-1])
    landmarks, terrain = Landmarks(user.game, user.player), user.player.body.chunks.terrain
    assert landmarks.marks() == []
    landmarks._search.result()
    column = column_from_position(terrain.lattice, landmarks.marks()[0].ground)
    assert terrain.recipe.biomes[terrain.biome(*column)].name == "mountains"


def playing(user):
    sent = []
    session = SimpleNamespace(game=user.game, player=user.player, send=sent.append)
    return PlayerInput(session, user.bindings), sent


def test_a_survivors_tap_attacks_and_creative_keys_do_nothing():
    user = Survivor()
    keys, sent = playing(user)
    for key in ("mouse_left", "f", "c", "z", "q"):
        assert all(map(keys.act, user.bindings.press(KeyPress(key, control=True))))
    keys.hold(user.bindings.hold(InputEvents(), 0.001), 0)
    assert (sent[0], sent[1].controls.attack, len(sent)) == (c.DropItem(whole=True), True, 2)


@pytest.mark.parametrize(
    ("item", "target", "repeats"),
    [
        ("dirt", "stone", True),
        ("dirt", "chest", False),
        ("dirt", "oak_door", False),
        ("carrots", "stone", False),
        ("water_bucket", "stone", False),
    ],
)
def test_a_held_right_button_only_goes_on_laying_blocks(item, target, repeats):
    user = Survivor(**{item: 1})
    user.face(target)
    keys, _ = playing(user)
    keys.act("place")
    assert keys.may_repeat("place") == repeats
    user.player.slots[0] = Stack("sand")
    assert not keys.may_repeat("place")
