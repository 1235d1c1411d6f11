"""The goals that have been met, and the current one. Those to come stay a surprise."""

from functools import partial

from planetcraft.game.items.scope import current_goal, goals_of
from planetcraft.game.state import GameState, PlayerState
from planetcraft.ui.menus.base import MARGIN, Box, Handlers, Menu, Widget
from planetcraft.ui.menus.visuals import Background, Button, Text
from planetcraft.ui.style import ACCENT, FAINT, GOOD, SUNKEN
from planetcraft.ui.survival.goals import GoalText, Named, describe_goal

_ROWS, _TOP, _PITCH = 7, 164, 38


class JournalMenu(Menu):
    size = 840, 500
    title, toggle = "Journal", "journal"

    def __init__(self, game: GameState, player: PlayerState, named: Named) -> None:
        super().__init__()
        self._game, self._player, self._named = game, player, named
        self._read = current_goal(game, player) or goals_of(game)[-1]
        self.focus = self._read.name

    def widgets(self) -> list[Widget]:
        game, player, room = self._game, self._player, self.size[0] - 2 * MARGIN
        goals, current = goals_of(game), current_goal(game, player)
        self._read = next((it for it in goals if it.name == self.focus), self._read)
        text = describe_goal(game, player, self._read, self._named)
        text = text._replace(progress="Done") if self._read.name in player.goals_met else text
        widgets = goal_widgets(text, Box(MARGIN, 62, room, 90))
        width = (room + 6) / -(-len(goals) // _ROWS)
        for index, goal in enumerate(goals):
            column, row = divmod(index, _ROWS)
            box = Box(MARGIN + width * column, _TOP + _PITCH * row, width - 6, _PITCH - 5)
            if goal is current or goal.name in player.goals_met:
                visual = Button(goal.title, ACCENT if goal is current else GOOD, 16)
                on: Handlers = {"accept": partial(self.focus_on, goal.name)}
                widgets.append(Widget(box, visual, goal.name, on))
            else:
                widgets.append(Widget(box, Background(SUNKEN, 7)))
        met = f"{sum(it.name in player.goals_met for it in goals)} of {len(goals)} met"
        return [
            *widgets,
            Widget(Box(516, 24, 300, 24), Text(met, 18, FAINT, "r")),
            *self.footer(("Close", self.close)),
        ]


def goal_widgets(goal: GoalText, box: Box) -> list[Widget]:
    left, width = box.x + 14, box.width - 28
    return [
        Widget(box, Background(SUNKEN, 7)),
        Widget(Box(left, box.y + 8, width - 70, 24), Text(goal.title, 18, ACCENT)),
        Widget(Box(left + width - 70, box.y + 10, 70, 22), Text(goal.progress, 16, FAINT, "r")),
        Widget(Box(left, box.y + 35, width, box.height - 40), Text(goal.text, 16)),
    ]
