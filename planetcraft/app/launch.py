"""Opens the window at once, and shows progress in it until the game can start."""

from argparse import Namespace
from contextlib import closing, suppress
from importlib import import_module

from planetcraft.app.loading import ClosedError, LoadingScreen, in_background
from planetcraft.app.preferences import Preferences, settings_from
from planetcraft.app.shell import Shell
from planetcraft.app.window import Window
from planetcraft.app.worlds import world_to_play
from planetcraft.paths import models_folder, packs_folder
from planetcraft.storage.library import list_worlds

_KILLED_BY = 128


def launch(flags: Namespace) -> int:
    """Return the exit status."""
    preferences, wanted = Preferences(settings_from(flags)), world_to_play(flags)
    # It loads numba, which the window does not wait for.
    importing = in_background(lambda: import_module("planetcraft.app.host"))
    with closing(Window(flags.window, flags.fullscreen)) as window, suppress(ClosedError):
        shell = Shell(window, preferences)
        for folder in (models_folder(), packs_folder()):
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
        shell.is_first_start = wanted.label is not None and len(list_worlds()) < 2
        loading = LoadingScreen(shell)
        host = loading.wait_for(importing.result)
        with closing(host.Host(shell, loading, flags.view)) as games:
            games.run(wanted, is_named=flags.world is not None)
    return window.signal and _KILLED_BY + window.signal
