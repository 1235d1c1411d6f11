"""The first day and night, played by a bot."""

import pytest
from bot import Bot
from survivors import reports, set_local_hour, wilderness

from planetcraft.game.players.start import starting_place
from planetcraft.game.survival.night import is_night


@pytest.mark.parametrize(
    ("size", "seed"),
    [(512, 1), *(pytest.param(*it, marks=pytest.mark.long) for it in ((512, 2), (0, 3)))],
)
def test_a_bot_gets_from_empty_hands_to_an_iron_pickaxe_and_through_a_night(size, seed):
    world = wilderness(size, "default", seed)
    player = world.spawn(starting_place(world._chunks)[0])
    set_local_hour(world, player, 8)
    bot, game, events = Bot(world, player), world._game, world._game.subscribe()

    def is_dark():
        return is_night(game, game.body("planet"), player._player.collider.ground)

    camp = bot.get_iron_pickaxe()
    bot.walk(camp.__eq__, camp)
    bot.keep_watch(until=is_dark)
    bot.keep_watch(until=lambda: not is_dark())
    seen = reports(events, "die", "kill", "hurt")
    assert player.inventory["iron_pickaxe"] == 1
    assert "die" not in {it.action for it in seen} and "kill" in {it.action for it in seen}
    assert {"wood", "bench", "pickaxe", "stone", "sword", "iron"} <= player._player.goals_met
