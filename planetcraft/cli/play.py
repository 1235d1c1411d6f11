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
from planetcraft.paths import models_folder, packs_folder
from planetcraft.storage.world_list import list_worlds

_KILLED_BY = 128


def launch(flags: Namespace) -> int:
    """Return the exit status."""
    preferences, request = Preferences(settings_from(flags)), world_to_play(flags)
    # It loads numba, which the window does not wait for.
    importing = in_background(lambda: import_module("planetcraft.client.launcher"))
    with closing(Window(flags.window, flags.fullscreen)) as window, suppress(ClosedError):
        frontend = Frontend(window, preferences)
        for folder in (models_folder(), packs_folder()):
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
        frontend.is_first_start = request.metadata is not None and len(list_worlds()) < 2
        loading = LoadingScreen(frontend)
        launcher = loading.wait_for(importing.result)
        with closing(launcher.Launcher(frontend, loading, builtin_registry(), flags.view)) as games:
            games.run(request, is_named=flags.world is not None)
    return window.signal and _KILLED_BY + window.signal
