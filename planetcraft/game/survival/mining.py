"""Breaking a block by hand, which takes time."""

from planetcraft.content.survival.block_rules import BlockRule
from planetcraft.content.survival.items import Item, Items, title_of
from planetcraft.game import aim
from planetcraft.game.constants import TICK
from planetcraft.game.editing.pairs import with_other_halves
from planetcraft.game.game import Game
from planetcraft.game.items.containers import contents_at
from planetcraft.game.players.player import Player
from planetcraft.game.players.use import report as report_block
from planetcraft.game.survival import growth
from planetcraft.game.survival.harvest import change_blocks
from planetcraft.game.survival.reports import tell
from planetcraft.game.survival.wear import wear
from planetcraft.game.survivor import Digging
from planetcraft.planet.lattice import Cell

# Or a held button would take the next block before the player has seen the last one go.
_TICKS_BETWEEN_BLOCKS = 9
_TICKS_A_BLOW = 15
_WEARS_FROM = 0.3  # of hardness


def seconds_to_break(rule: BlockRule, tool: Item) -> float:
    return rule.hardness / (tool.speed if rule.tool and tool.tool == rule.tool else 1.0)


def dig(game: Game, player: Player) -> None:
    """One tick of it."""
    before, player.digging = player.digging, None
    if player.moves < player.strikes_at or not (hit := aim.target(player)):
        return
    catalog, state = game.registry.survival, player.body.chunks.block(hit.cell)
    rule, stack = catalog.rules[state], player.held_stack
    tool = catalog.items[stack.item if stack else ""]
    is_new = not before or before[:2] != (hit.cell, state)
    share = 0.0 if not before or is_new else before.share
    if game.registry.blocks.rules.unbreakable[state]:
        return
    if is_new:
        player.history.check(player.body, [hit.cell])
    if rule.tier <= tool.tier:
        share += TICK / seconds_to_break(rule, tool)
    elif is_new:
        tell(game, player, f"{_weakest_for(catalog.items, rule)}, or a better one, will break this")
    if share >= 1:
        _break(game, player, hit.cell, state)
        return
    player.digging = Digging(hit.cell, state, share)
    if is_new or player.moves % _TICKS_A_BLOW == 0:
        report_block(game, player, "dig", hit.cell, state)


def _break(game: Game, player: Player, cell: Cell, state: int) -> None:
    body, rule = player.body, game.registry.survival.rules[state]
    player.strikes_at = player.moves + _TICKS_BETWEEN_BLOCKS
    # If this is refused, the block is still there.
    contents_at(game, body.chunks, cell)
    liquid = int(game.registry.blocks.table.liquid[state])
    change_blocks(game, player, with_other_halves(body.chunks, cell, liquid))
    report_block(game, player, "break", cell, state)
    if rule.trunk or rule.decays:
        growth.loosen_leaves(game, body, cell)
    is_tool = (stack := player.held_stack) and game.registry.survival.items[stack.item].tool
    if is_tool and rule.hardness >= _WEARS_FROM:
        wear(game, player, player.slot)


def _weakest_for(items: Items, rule: BlockRule) -> str:
    able = ((it.tier, name) for name, it in items.listed.items() if it.tier >= rule.tier)
    return title_of(min(able, default=(0, "no tool"))[1])
