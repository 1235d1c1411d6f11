"""The journal's goals in words."""

import re
from collections.abc import Callable
from typing import NamedTuple

from planetcraft.content.survival.catalog import Goal
from planetcraft.game.items.crafting import carried_of
from planetcraft.game.items.scope import is_replaced
from planetcraft.game.items.stacks import counts_in
from planetcraft.game.state import GameState, PlayerState

Named = Callable[..., str]
"""From some actions to the labels of their keys."""


class GoalText(NamedTuple):
    title: str
    text: str = ""
    progress: str = ""


def describe_goal(game: GameState, player: PlayerState, goal: Goal, named: Named) -> GoalText:
    def key(match: re.Match[str]) -> str:
        label = named(match[1])
        if label.endswith(" click"):
            return f"the {label.removesuffix(' click').lower()} button"
        return label or f"the key for “{match[1]}”"

    text = re.sub(r"{(\w+)}", key, goal.instead if is_replaced(game, goal) else goal.text)
    counts, needs = counts_in(player.slots), game.registry.survival.goal_needs[goal.name]
    carried = sum(min(carried_of(counts, it), it.amount) for it in needs)
    wanted = sum(it.amount for it in needs) * (goal.name not in player.goals_met)
    return GoalText(goal.title, text, f"{carried} / {wanted}" * (wanted > 1))
