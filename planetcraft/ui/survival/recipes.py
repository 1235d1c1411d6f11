"""Orders the crafting list: what the goal wants, what can be made, and what nearly can."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planetcraft.content.blocks.search import find_blocks
from planetcraft.content.survival.crafting import CraftingRecipe, Need
from planetcraft.game.items.crafting import Workshop
from planetcraft.game.items.scope import current_goal, recipes_of
from planetcraft.game.state import GameState, PlayerState

_STEPS_BACK = 3  # from the goal's item, through what it is made of


class Offer(NamedTuple):
    number: int  # among all of the world's recipes
    recipe: CraftingRecipe
    choice: int  # among those for its item
    lacking: tuple[str, ...]
    is_wanted: bool = False


def offers_for(game: GameState, player: PlayerState, shop: Workshop, station: str) -> list[Offer]:
    """`station` is the one that was opened, if any."""
    offers, choices = [], Counter[str]()
    for number, recipe in enumerate(recipes_of(game)):
        offers.append(Offer(number, recipe, choices[recipe.item], tuple(shop.lacking(recipe))))
        choices[recipe.item] += 1
    wanted = list(_steps_to(_goal_needs(game, player), offers, shop))
    for number in wanted:
        offers[number] = offers[number]._replace(is_wanted=True)

    def rank(offer: Offer) -> tuple[int, ...]:
        carried = [shop.carried(need) > 0 for need in offer.recipe.needs]
        is_elsewhere = bool(station) and offer.recipe.station != station
        if offer.is_wanted:
            return 0, wanted.index(offer.number)
        return 1, bool(offer.lacking), is_elsewhere, not all(carried), not any(carried)

    return sorted(offers, key=rank)


def matching(game: GameState, offers: Sequence[Offer], text: str) -> list[Offer]:
    """By their names, then by other words for a block, then by what they are made of or at."""
    if not (words := text.lower().replace("_", " ").split()):
        return list(offers)
    blocks = game.registry.blocks
    alike = {blocks.names[it] for it in find_blocks(blocks, text)}

    def has_words(name: str) -> bool:
        return all((it.removesuffix("s") or it) in name for it in words)

    def rank(offer: Offer) -> int:
        recipe = offer.recipe
        uses = (*(it.name for it in recipe.needs), recipe.station or "")
        tests = (
            recipe.item == "_".join(words),
            all(f"_{it}" in f"_{recipe.item}" for it in words),
            recipe.item in alike or has_words(recipe.item),
            any(map(has_words, uses)),
        )
        return tests.index(True) + 1 if any(tests) else 0

    return sorted(filter(rank, offers), key=rank)


def _goal_needs(game: GameState, player: PlayerState) -> Sequence[Need]:
    catalog = game.registry.survival
    if not (goal := current_goal(game, player)):
        return ()
    if not goal.deed:
        return catalog.goal_needs[goal.name]
    # A deed may be named after what it is done with, as a bed is.
    things = tuple(it.item for it in recipes_of(game) if f"_{it.item}".endswith(f"_{goal.deed}"))
    return [Need(goal.deed, things, 1)] if things else []


def _steps_to(
    needs: Sequence[Need], offers: Sequence[Offer], shop: Workshop, later: tuple[str, ...] = ()
) -> Iterator[int]:
    """The recipes on the way to those, each after the ones for what it lacks.

    `later` are the items that those are needed for.
    """
    for need in needs:
        if len(later) == _STEPS_BACK or shop.carried(need) >= need.amount:
            continue
        ways = [it for it in offers if it.recipe.item in need.items and _adds_to(need, it, offers)]
        ways = [it for it in ways if not any(part.name in later for part in it.recipe.needs)]
        if way := min(ways, key=lambda it: bool(it.lacking), default=None):
            station = way.recipe.station
            more = [Need(station, (station,), 1)] if station and station in way.lacking else []
            yield from _steps_to(
                [*way.recipe.needs, *more], offers, shop, (*later, way.recipe.item)
            )
            yield way.number


def _adds_to(need: Need, way: Offer, offers: Sequence[Offer]) -> bool:
    """Dyeing wool is no way to get wool, nor is unpacking a block that has yet to be packed."""
    parts, item = way.recipe.needs, way.recipe.item
    if any(set(it.items) & set(need.items) for it in parts):
        return False
    if not way.lacking:
        return True
    if item != need.items[0] or any(it.name == f"any {item}" for it in parts):
        return False
    made_of = (it.recipe.needs for it in offers if it.recipe.item == parts[0].name)
    return way.recipe.amount == 1 or not any(item in it.items for needs in made_of for it in needs)
