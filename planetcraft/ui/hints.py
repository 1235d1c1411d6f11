"""The keys that matter just now, as rows for the HUD."""

from collections.abc import Callable

from planetcraft.game import aim
from planetcraft.game.state import PlayerState
from planetcraft.planet.box import describe_extent, misfit
from planetcraft.ui.hud import Rows

Named = Callable[..., str]
"""From some actions to the labels of their keys."""


def first_hints(named: Named) -> Rows:
    return (
        (named("forward", "left", "back", "right"), "Walk"),
        (named("jump", "sprint", "sneak"), "Jump, sprint, sneak"),
        (named("fly"), "Fly, as far as the moon"),
        (named("break", "place"), "Break, place"),
        (named("blocks"), "All blocks"),
        (named("map", "console"), "Map, console"),
        ("Esc", "Worlds and settings"),
    )


def flight_hints(player: PlayerState, named: Named) -> Rows:
    """Only while they hang in space, and may be wondering what next."""
    if player.flying and player.controls.cruise and not player.controls.forward:
        return (named("forward"), "Fly where you look"), (named("sneak"), "Descend")
    return ()


def editing_hints(player: PlayerState, progress: float, named: Named) -> Rows:
    if box := aim.model_box(player, progress):
        return (
            ("Model", describe_extent(box.extent)),
            (
                named("place"),
                "It does not fit here" if misfit(player.body.lattice, box) else "Place it",
            ),
            (named("turn"), "Turn it"),
            ("Wheel", f"Raise or lower it: {player.selection.lift:+}"),
            (named("break"), "Put it away"),
        )
    if box := aim.selection_box(player, progress):
        size = "Selection", describe_extent(box.extent)
        if len(player.selection.corners) == 1:
            return size, (named("select"), "Mark the second corner")
        tools = named("console"), "fill, walls, move, stack, copy, help"
        return size, tools, (named("select"), "Drop it")
    return ()
