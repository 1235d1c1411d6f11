"""The crafting list, which is the right half of the inventory screen."""

from collections.abc import Callable, Iterator
from functools import partial

from planetcraft.content.survival.items import title_of
from planetcraft.game.commands import Craft, Send
from planetcraft.game.items.crafting import FUEL, ROOM, Workshop
from planetcraft.game.items.stacks import PACK
from planetcraft.game.state import GameState, PlayerState
from planetcraft.ui.menus.base import Box, Handlers, Widget, scroll_bar
from planetcraft.ui.menus.item_visuals import Ingredient, RecipeRow
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import Button, Text
from planetcraft.ui.style import ACCENT, ALARM, FAINT, TEXT, TRACK
from planetcraft.ui.survival.items import ItemArt
from planetcraft.ui.survival.recipes import Offer, matching, offers_for

LEFT, WIDTH = 462, 410
SEARCH = "search"
_TOP, _ROWS, _PITCH, _DETAILS = 62, 7, 39, 342
_TICKS_A_LOOK = 30  # for stations, which others may put down or take away
_OBSTACLES = {FUEL: "The furnace needs fuel: coal or wood", ROOM: "You have no room for it"}


class CraftingList:
    def __init__(
        self,
        game: GameState,
        player: PlayerState,
        art: ItemArt,
        send: Send,
        focus_on: Callable[[str], object],
        station: str = "",
    ) -> None:
        self._game, self._player, self._art, self._send = game, player, art, send
        self._focus_on, self._station = focus_on, station
        self.search = TextField(hint="Type to search the recipes")
        self._first, self._chosen = 0, -1
        self._found: list[Offer] = []
        self._state: object = None
        self._searched: str | None = None

    def widgets(self, fuel: object = None) -> list[Widget]:
        """`fuel` is whatever changes when the open furnace does."""
        self._refresh(fuel)
        on: Handlers = {"accept": self.focus, "down": self.focus}
        widgets = [
            Widget(Box(LEFT, 16, WIDTH, 38), self.search.visual, SEARCH, on, line=self.search),
            *map(self._row, range(len(self._found))[self._first : self._first + _ROWS]),
        ]
        bar = Box(LEFT + WIDTH + 6, _TOP, 4, _ROWS * _PITCH - 3)
        # The bar of so long a list would be a dot.
        shown = max(_ROWS, len(self._found) // 12)
        widgets += scroll_bar(bar, self._first, shown, len(self._found) - _ROWS + shown)
        if not self._found:
            return [*widgets, Widget(Box(LEFT, 72, WIDTH, 24), Text("No such recipe", 17, FAINT))]
        return [*widgets, *self._details(self._found[self._index])]

    def item_of(self, name: str) -> str:
        """What the row with that name makes, if there is one."""
        shown = self._found[self._first : self._first + _ROWS]
        return next((it.recipe.item for it in shown if _name_of(it) == name), "")

    def scroll(self, rows: int) -> None:
        self._first = max(min(self._first + rows, len(self._found) - _ROWS), 0)

    def focus(self, steps: int = 0) -> None:
        """On the chosen row, or on one so many further."""
        if self._found:
            self._choose(min(max(self._index + steps, 0), len(self._found) - 1))

    def turn_page(self, pages: int) -> None:
        self.focus(pages * _ROWS)

    @property
    def _index(self) -> int:
        return next((n for n, it in enumerate(self._found) if it.number == self._chosen), 0)

    def _refresh(self, fuel: object) -> None:
        game, player = self._game, self._player
        state = player.slots[: PACK.stop], len(player.goals_met), fuel, game.ticks // _TICKS_A_LOOK
        if state != self._state:
            self._shop = Workshop(game, player)
            self._offers = offers_for(game, player, self._shop, self._station)
        elif self.search.text == self._searched:
            return
        row, self._found = self._index, matching(game, self._offers, self.search.text)
        if self.search.text != self._searched:
            self._first, self._chosen = 0, self._found[0].number if self._found else -1
        elif self._found:
            # The chosen recipe keeps its row, so that one more click never makes another.
            self._found.insert(row, self._found.pop(self._index))
        self._state, self._searched = state, self.search.text

    def _choose(self, index: int) -> None:
        self._chosen = self._found[index].number
        self._first = min(max(self._first, index - _ROWS + 1), index)
        self._focus_on(_name_of(self._found[index]))

    def _craft(self, offer: Offer, times: int | None) -> None:
        self._chosen = offer.number
        if not offer.lacking:
            self._send(Craft(offer.recipe.item, times, offer.choice))

    def _look_up(self, item: str) -> None:
        if any(it.recipe.item == item for it in self._offers):
            self.search.replace(title_of(item))
            self.search.edit("select_all")
            self._focus_on(SEARCH)

    def _row(self, index: int) -> Widget:
        offer = self._found[index]
        recipe, choose = offer.recipe, partial(self._choose, index)
        needs = [(it.items[0], str(it.amount), it.name in offer.lacking) for it in recipe.needs]
        if recipe.station and recipe.station in offer.lacking:
            needs.append((recipe.station, "at", True))
        visual = RecipeRow(
            self._art,
            recipe.item,
            title_of(recipe.item) + f"  × {recipe.amount}" * (recipe.amount > 1),  # noqa: RUF001
            tuple(needs),
            not offer.lacking,
            offer.is_wanted,
            offer.number == self._chosen,
        )
        on: Handlers = {
            "click": choose,
            "reach": choose,
            "accept": partial(self._craft, offer, 1),
            "double": partial(self._craft, offer, 1),
            "quick": partial(self._craft, offer, None),
            "up": partial(self._choose, index - 1) if index else partial(self._focus_on, SEARCH),
            "right": partial(self._focus_on, "Craft"),
        }
        if index + 1 < len(self._found):
            on["down"] = partial(self._choose, index + 1)
        box = Box(LEFT, _TOP + _PITCH * (index - self._first), WIDTH, _PITCH - 3)
        return Widget(box, visual, _name_of(offer), on)

    def _details(self, offer: Offer) -> Iterator[Widget]:
        recipe, shop = offer.recipe, self._shop
        have = f"You have {count}" if (count := shop.counts[recipe.item]) else ""
        yield Widget(Box(LEFT, _DETAILS, 300, 24), Text(title_of(recipe.item), 18, ACCENT))
        yield Widget(Box(LEFT + 300, _DETAILS + 3, WIDTH - 300, 20), Text(have, 15, FAINT, "r"))
        parts = [(it.name, it.items[0], f"{shop.carried(it)} / {it.amount}") for it in recipe.needs]
        if station := recipe.station:
            parts.append((station, station, "not near" if station in offer.lacking else "near"))
        for index, (name, item, amount) in enumerate(parts):
            row, column = divmod(index, 2)
            yield Widget(
                Box(LEFT + 207 * column, _DETAILS + 28 + 27 * row, 203, 24),
                Ingredient(self._art, item, title_of(name), amount, name in offer.lacking),
                f"need {index}",
                {"accept": partial(self._look_up, item)},
            )
        obstacle = "".join(_OBSTACLES.get(it, "") for it in offer.lacking)
        yield Widget(Box(LEFT, 456, 160, 40), Text(obstacle, 15, ALARM))
        for left, (text, times) in zip(
            (166, 292), (("Craft", 1), ("Craft all", None)), strict=True
        ):
            on: Handlers = {"accept": partial(self._craft, offer, times)}
            on["quick"] = partial(self._craft, offer, None)
            button = Button(text, TRACK if offer.lacking else TEXT)
            yield Widget(Box(LEFT + left, 456, 118, 36), button, text, on)


def _name_of(offer: Offer) -> str:
    return f"recipe {offer.number}"
