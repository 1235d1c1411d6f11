"""The keys that matter just now, as rows for the HUD."""

from collections.abc import Sequence

from planetcraft.game import aim
from planetcraft.game.state import PlayerState
from planetcraft.game.survivor import COUNTDOWN
from planetcraft.planet.box import describe_extent, misfit
from planetcraft.ui.hud import Rows
from planetcraft.ui.survival.goals import Named


def first_hints(named: Named) -> Rows:
    return (
        (named("forward", "left", "back", "right"), "Walk"),
        (named("jump", "sprint", "sneak"), "Jump, sprint, sneak"),
        (named("fly"), "Fly, as far as the moon"),
        (named("break", "place"), "Break, place"),
        (named("blocks"), "All blocks"),
        (named("map", "console"), "Map, console"),
        (named("journal"), "Play survival"),
        ("Esc", "Worlds and settings"),
    )


def survivor_hints(named: Named) -> Rows:
    return (
        (named("forward", "left", "back", "right"), "Walk"),
        (named("jump", "sprint", "sneak"), "Jump, sprint, sneak"),
        (named("break"), "Hold to break or hit"),
        (named("place"), "Place, use, eat"),
        (named("blocks"), "Inventory and crafting"),
        (named("journal", "map"), "Journal, map"),
    )


def rocket_hints(player: PlayerState, named: Named, crew: Sequence[str] = ()) -> Rows:
    if not (ride := player.ride):
        return ()
    always = ("Mouse", "Look around"), *(("With", name) for name in crew)
    if ride.seconds < COUNTDOWN:
        return (named("sneak"), "Climb out"), *always
    if player.body.name != ride.goal:
        return ("Autopilot", f"To the {ride.goal}"), *always
    if ride.pilot:
        return ("Pilot", "Landing"), *always
    steer = named("forward", "left", "back", "right"), "Steer"
    return ("Autopilot", "Landing"), steer, (named("jump"), "Hold it up"), *always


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
