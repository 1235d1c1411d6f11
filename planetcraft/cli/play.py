"""Opens the window at once, and shows progress in it until the game can start."""

from argparse import Namespace
from contextlib import closing, suppress
from importlib import import_module

from planetcraft.cli.world_flags import world_to_play
from planetcraft.client.frontend import Frontend
from planetcraft.client.loading import ClosedError, LoadingScreen, in_background
from planetcraft.client.preferences import Preferences, settings_from
from planetcraft.content.builtin import builtin_registry
from planetcraft.desktop.window import Window
from planetcraft.names import player_name
from planetcraft.paths import models_folder, packs_folder
from planetcraft.storage.world_list import list_worlds

_KILLED_BY = 128


def launch(flags: Namespace) -> int:
    """Return the exit status."""
    preferences, joins = Preferences(settings_from(flags)), flags.command == "join"
    request = None if joins else world_to_play(flags)
    if joins:
        _check_joining(flags)
    # It loads numba, which the window does not wait for.
    importing = in_background(lambda: import_module("planetcraft.client.launcher"))
    with closing(Window(flags.window, flags.fullscreen)) as window, suppress(ClosedError):
        frontend = Frontend(window, preferences)
        for folder in (models_folder(), packs_folder()):
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
        is_new = not request or request.metadata is not None
        frontend.is_first_start = is_new and len(list_worlds()) < 2
        loading = LoadingScreen(frontend)
        launcher = loading.wait_for(importing.result)
        with closing(launcher.Launcher(frontend, loading, builtin_registry(), flags.view)) as games:
            if request:
                games.run(request, is_named=flags.world is not None)
            else:
                games.join(flags.invite, flags.name or "")
    return window.signal and _KILLED_BY + window.signal


def _check_joining(flags: Namespace) -> None:
    """A slip is answered where it was typed, before any window opens."""
    from planetcraft.net.invite import read_invite

    read_invite(flags.invite)
    if flags.name is not None:
        player_name(flags.name)
