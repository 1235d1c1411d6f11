"""Runs the scenes that the flags ask for, and prints what was measured."""

import json
import os
import platform
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from planetcraft.cli.bench import QUICK_SCENES
from planetcraft.cli.bench.measures import Report, measure
from planetcraft.cli.bench.mobs import measure_mobs
from planetcraft.cli.bench.players import measure_players
from planetcraft.cli.bench.runner import running
from planetcraft.cli.bench.scenes import SCENES
from planetcraft.cli.bench.server.scene import measure_server
from planetcraft.cli.bench.throughput import measure_throughput
from planetcraft.cli.main import STARTED
from planetcraft.client.frontend import Frontend
from planetcraft.client.launcher import Launcher
from planetcraft.client.loading import ClosedError, LoadingScreen
from planetcraft.client.preferences import Preferences
from planetcraft.content.builtin import builtin_registry
from planetcraft.desktop.window import Window
from planetcraft.errors import PlanetcraftError
from planetcraft.files import picture_bytes, write_whole
from planetcraft.render.gl.context import Size
from planetcraft.settings import Settings

_WITHOUT_WINDOW = {"players": measure_players, "mobs": measure_mobs, "server": measure_server}


def run_bench(flags: Namespace) -> None:
    scenes = [flags.scene] if flags.scene else QUICK_SCENES
    setup: Report = {"system": f"{platform.platform()}, {os.cpu_count()} processors"}
    reports: dict[str, Report] = {}
    try:
        for scene, report in _measured(scenes, flags, setup):
            if not flags.json:
                heading = "".join(f"{name:<10} {value}\n" for name, value in setup.items())
                print("" if reports else heading, *_lines(scene, report), sep="\n", flush=True)
            reports[scene] = report
    except ClosedError:
        raise PlanetcraftError("the benchmark was interrupted") from None
    if flags.json:
        chosen = {"scene": flags.scene, **reports[flags.scene]} if flags.scene else reports
        print(json.dumps(setup | chosen))


def _measured(
    scenes: Sequence[str], flags: Namespace, setup: Report
) -> Iterator[tuple[str, Report]]:
    """Adds to `setup` what it learns of the graphics."""
    if played := [scene for scene in scenes if scene in SCENES]:
        with _display(flags.window), closing(Window(flags.window, fullscreen=False)) as window:
            frontend = Frontend(window, Preferences(Settings(flags.quality or "auto", vsync=False)))
            setup["graphics"] = f"{window.gl.info['GL_RENDERER']}, {window.gl.info['GL_VERSION']}"
            setup["quality"] = flags.quality or frontend.device.quality
            screen = window.screen()
            setup["window"] = "{}x{}".format(*(screen.viewport[2:] if screen else flags.window))
            with closing(
                Launcher(frontend, LoadingScreen(frontend), builtin_registry())
            ) as launcher:
                yield from ((scene, _played(launcher, scene, flags, setup)) for scene in played)
    for scene in scenes:
        if scene not in SCENES:
            run = _WITHOUT_WINDOW.get(scene, partial(measure_throughput, scene))
            yield scene, run(flags.seconds)


def _played(launcher: Launcher, scene: str, flags: Namespace, setup: Report) -> Report:
    with running(launcher, SCENES[scene]) as runner:
        runner.frame()
        setup.setdefault("launch_s", round(time.perf_counter() - STARTED, 1))
        assert launcher.loading_kernels
        launcher.loading_kernels.result()
        report = measure(runner, scene, flags.seconds)
        if flags.pictures:
            picture = picture_bytes(runner.picture(), ".png")
            write_whole(flags.pictures / f"{scene}.png", picture, make_folder=True)
    return report


def _lines(scene: str, report: Report) -> list[str]:
    def row(title: str, figures: Report) -> str:
        cells = (
            f"{name.replace('_', ' ')} {value:{'' if isinstance(value, list) else ','}}"
            for name, value in figures.items()
            if name != "passes_ms"
        )
        return f"{title:<10} {' | '.join(cells)}"

    passes = [row("   in ms", report["passes_ms"])] if "passes_ms" in report else []
    return [row(scene, report), *passes]


@contextmanager
def _display(size: Size) -> Iterator[None]:
    """Start a virtual one if there is none."""
    with ExitStack() as stack:
        if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
            screen = "{}x{}x24".format(*size)
            command = "Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp"
            try:
                server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            except OSError as error:
                raise PlanetcraftError(
                    f"there is no display, and Xvfb did not start ({error.strerror}); install xvfb"
                ) from error
            stack.enter_context(server)
            stack.callback(server.terminate)
            assert server.stdout
            os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
            stack.callback(os.environ.pop, "DISPLAY")
        yield
