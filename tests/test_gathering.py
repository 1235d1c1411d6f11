"""Breaking, drops, crafting, and what grows."""

import pytest
from scenes import BLOCKS, REGISTRY, above, do, everywhere, fill, line, steps_from
from survivors import arrive, camp, dig, hold_button, look_at, lying, put, reports, use, wilderness

from planetcraft import Controls, PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR, PLANET, TICK
from planetcraft.game.items.crafting import Workshop
from planetcraft.game.items.stacks import Stack
from planetcraft.game.pose import Pose
from planetcraft.game.survival.harvest import drops_of
from planetcraft.world.volume import Replaced

ITEMS = REGISTRY.survival.items


def hurry(world, seconds):
    """Let timers come due without ticking through the wait."""
    world._game.ticks += round(seconds / TICK)
    world.step(0.5)


@everywhere
def test_a_block_cracks_breaks_is_drawn_in_and_is_placed_again(site):
    world, player, cell = camp(site)
    world.set_block(cell, "log")
    assert dig(world, player, cell, most=1.2) and world.block(cell) == "log"
    assert dig(world, player, cell) == pytest.approx(2.4, abs=0.1), "letting go starts it again"
    assert (player.inventory, lying(world)) == ({"log": 1}, {})
    put(world, player, cell, "log")
    assert (world.block(cell), player.inventory) == ("log", {})


def test_each_pickaxe_is_faster_and_the_wrong_tool_is_no_help():
    world, player, cell = camp()
    times = []
    for tool in ("iron_axe", *(f"{it}_pickaxe" for it in ("wooden", "stone", "iron", "diamond"))):
        player.give(tool)
        player.hold(tool)
        world.set_block(cell, "stone")
        times.append(dig(world, player, cell))
    assert times == pytest.approx([5, 1.25, 0.85, 0.55, 0.35], abs=0.06)


def test_clicking_many_times_in_a_tick_digs_no_faster():
    world, player, cell = camp()
    world.set_block(cell, "log")
    look_at(world, player, cell)
    do(player, *[c.Attack()] * 300)
    assert world.block(cell) == "log"


def test_an_ore_resists_too_weak_a_pickaxe_rather_than_be_wasted():
    world, player, cell = camp(wooden_pickaxe=1, stone_pickaxe=1)
    world.set_block(cell, "iron_ore")
    dig(world, player, cell, most=9)
    assert world.block(cell) == "iron_ore"
    player.hold("stone_pickaxe")
    dig(world, player, cell)
    assert player.inventory["iron_ore"] == 1


def test_a_tool_wears_out_after_its_uses():
    world, player, cell = camp()
    player._player.slots[0] = Stack("iron_shovel", wear=ITEMS["iron_shovel"].uses - 2)
    for left in ({"iron_shovel": 1, "dirt": 1}, {"dirt": 2}):
        world.set_block(cell, "dirt")
        dig(world, player, cell)
        assert player.inventory == left


@pytest.mark.parametrize("name", ["oak_door", "red_bed", "brick_stairs", "torch", "sunflower"])
def test_what_is_placed_gives_back_exactly_itself(name):
    world, player, _ = camp("middle", diamond_pickaxe=1, **{name: 1})
    cell = line(world, player._player.cell, 0, 3)[-1][0]
    put(world, player, cell, name)
    assert name not in player.inventory and world.block(cell) == name
    dig(world, player, cell, up=-0.3)
    if world.block(cell) == name:
        dig(world, player, above(cell, -1), up=0.49)
    assert (lying(world)[name] + player.inventory.get(name, 0), world.block(above(cell))) == (
        1,
        "air",
    )


def test_no_state_drops_what_cannot_be_carried():
    world, _, cell = camp()
    body = world._game.body(PLANET)
    for state in range(len(BLOCKS.names)):
        if not BLOCKS.rules.unbreakable[state] and not REGISTRY.survival.rules[state].slots:
            for stack in drops_of(world._game, body, Replaced(cell, state, b"")):
                assert stack.item in ITEMS, BLOCKS.names[state]


@everywhere
def test_drops_fall_merge_and_float(site):
    world, player, cell = camp(site, brick=40)
    fill(world, above(cell, -2), 9, 2, "water")
    world.set_block(above(player._player.cell, -1), "stone")
    for _ in range(40):
        do(player, c.DropItem())
    world.step(8)
    rows = world._game.entities.rows
    assert lying(world) == {"brick": 40} and len(rows) <= 3
    assert rows["layer"] == pytest.approx(127.8, abs=0.3)


def test_a_drop_waits_for_room_and_outlasts_an_absence():
    world, player, _ = camp("flat", brick=36 * 64)
    player.give("diamond")
    world.step(2)
    assert lying(world) == {"diamond": 1}
    home = player._player.pose
    player._player.place(player._player.body, Pose((500.0, 0.0, 0.0), 128, home.forward))
    world.step(2)
    assert len(world._game.entities.dormant) == 1
    player._player.slots[0] = None
    player._player.place(player._player.body, home)
    world.step(1)
    assert player.inventory["diamond"] == 1


def test_a_station_must_be_in_reach_and_a_refusal_names_what_is_lacking():
    world, player, cell = camp(planks=2, birch_planks=1, stick=1)
    with pytest.raises(PlanetcraftError, match="you need: stick, crafting table"):
        do(player, c.Craft("wooden_pickaxe"))
    player.give("stick")
    world.set_block(cell, "crafting_table")
    do(player, c.Craft("wooden_pickaxe"))
    assert player.inventory == {"wooden_pickaxe": 1}


def test_crafting_is_all_or_nothing_unless_all_is_asked_for():
    world, player, _ = camp(log=20)
    player.craft("planks", 21)
    world.step(0.1)
    assert player.inventory == {"log": 20}
    do(player, c.Craft("planks", None))
    assert player.inventory == {"planks": 80}


def test_nothing_is_made_that_there_is_no_room_for():
    world, player, _ = camp(brick=35 * 64, log=2)
    recipe = next(it for it in REGISTRY.survival.book.recipes if it.item == "planks")
    assert Workshop(world._game, player._player).lacking(recipe) == ["room"]


def test_a_furnace_burns_fuel_keeps_its_heat_and_goes_out():
    world, player, cell = camp(iron_ore=10)
    world.set_block(cell, "furnace")
    with pytest.raises(PlanetcraftError, match="fuel"):
        do(player, c.Craft("iron_ingot"))
    player.give("coal")
    do(player, c.Craft("iron_ingot", 3), c.Craft("iron_ingot", None))
    assert player.inventory == {"iron_ore": 2, "iron_ingot": 8} and world.state(cell)["lit"]
    hurry(world, 61)
    assert not world.state(cell)["lit"]


def test_a_bucket_moves_one_source():
    world, player, cell = camp(bucket=2)
    world.set_block(pool := above(cell, -1), "water")
    use(world, player, pool, "bucket", up=0.3)
    assert (world.block(pool), player.inventory) == ("air", {"bucket": 1, "water_bucket": 1})
    use(world, player, pool, "water_bucket")
    assert (world.block(pool), player.inventory) == ("water", {"bucket": 2})


@everywhere
def test_a_crop_ripens_in_light_and_gives_its_seed_back(site):
    world, player, cell = camp(site, seeds=1)
    put(world, player, cell, "seeds")
    assert (world.block(cell), world.block(above(cell, -1))) == ("wheat_seedling", "farmland")
    for stage in ("young_wheat", "wheat"):
        hurry(world, 181)
        assert world.block(cell) == stage
    dig(world, player, cell, up=-0.2)
    assert player.inventory["wheat"] == 1 and player.inventory["seeds"] >= 1


@pytest.mark.parametrize("site", ["flat", "corner"])
def test_a_sapling_becomes_a_tree_whose_leaves_decay_when_it_is_felled(site):
    world, player, cell = camp(site, oak_sapling=1, diamond_axe=1, leaves=1)
    put(world, player, cell, "oak_sapling")
    hurry(world, 361)
    world.step(3)
    near = [above(it, up) for it in steps_from(world, cell, 9) for up in range(14)]
    logs = [it for it in near if world.block(it) == "log"]
    assert cell in logs and sum(world.block(it) == "leaves" for it in near) > 20
    hedge = next(it for it in world.neighbors(player._player.cell)[:4] if it != cell)
    put(world, player, hedge, "leaves")
    for log in set(logs) - {cell}:
        world.set_block(log, "leaves")
    player.hold("diamond_axe")
    dig(world, player, cell)
    world.step(90)
    assert [it for it in near if world.block(it) == "leaves"] == [hedge]


def pen(world, cell, kind, count):
    for _ in range(count):
        world._simulation.execute(OPERATOR, c.Spawn(PLANET, cell, kind))


def aim_at_entity(world, player, index):
    animal = world.animals[index]
    player.face(
        [
            at + 0.5 * up - eye
            for at, up, eye in zip(animal.position, player.up, player.eye, strict=True)
        ]
    )


def test_a_sheep_gives_wool_now_and_then_and_meat_once():
    world, player, cell = camp(diamond_sword=1)
    pen(world, cell, "sheep", 1)
    for _ in range(2):
        aim_at_entity(world, player, 0)
        player.use()
        world.step(TICK)
    assert player.inventory["white_wool"] == 1
    events = world._game.subscribe()
    hold_button(world, player, lambda: False, most=0.3)
    assert [it.subject for it in reports(events, "kill")] == ["sheep"]
    world.step(2)
    assert player.inventory.get("raw_meat", 0) + lying(world)["raw_meat"] >= 1


def test_two_fed_animals_have_one_young():
    world, player, _ = camp("corner", wheat=5)
    for index, place in enumerate(world.neighbors(player._player.cell)[:4:2]):
        pen(world, place, "cow", 1)
        aim_at_entity(world, player, index)
        player.use()
        world.step(TICK)
    assert player.inventory == {"wheat": 3}
    world.step(12)
    rows = world._game.entities.rows
    assert (rows["kept"].sum(), (rows["grown_at"] > world._game.ticks).sum()) == (3, 1)


@pytest.mark.parametrize(
    "command", [c.SetFlying(True), c.Undo(), c.SetHour(1), c.MarkCorner(), c.SetHeld(1), c.Copy()]
)
def test_a_survivor_has_none_of_a_builder_s_powers_until_the_mode_changes(command):
    _, player, _ = camp()
    with pytest.raises(PlanetcraftError, match="survival"):
        do(player, command)
    do(player, c.SetMode("creative"), c.SetFlying(True))
    assert player.flying


def test_undo_cannot_bring_back_what_was_taken_in_survival():
    world = wilderness(64)
    player = arrive(world, above(world.surface(0, 0)))
    do(player, c.SetMode("creative"))
    put(world, player, cell := world.neighbors(player._player.cell)[0], "diamond_block")
    do(player, c.SetMode("survival"), c.SetMode("creative"), c.Undo())
    assert world.block(cell) == "diamond_block"
    player.controls = Controls(attack=True)
    look_at(world, player, cell)
    world.step(0.1)
    assert (world.block(cell), lying(world)) == ("air", {})


def test_lighting_a_furnace_in_creative_keeps_its_fuel():
    world, player, cell = camp(coal=3)
    world.set_block(cell, "furnace")
    do(player, c.Transfer(cell, "coal", 3, stores=True), c.SetMode("creative"))
    fuel = world._chunks.block_data(cell)
    use(world, player, cell)
    assert world.state(cell)["lit"] and world._chunks.block_data(cell) == fuel != b""


def test_a_far_herd_does_not_count_against_one_s_own():
    world, player, cell = camp("flat", wheat=1)
    arrive(world, far := cell._replace(i=cell.i + 400))
    pen(world, far._replace(j=far.j + 3), "sheep", 40)
    pen(world, cell, "sheep", 1)
    use(world, player, cell, "wheat")
    assert player.inventory == {}
