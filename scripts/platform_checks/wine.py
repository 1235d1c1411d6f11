"""Windows' own Python under Wine, started through the scripts that a player there would use."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.platform_checks.displays import Display, x_display
from scripts.platform_checks.playthrough import play_through
from scripts.platform_checks.steps import ROOT, SCRATCH, expect, require, run, status_of, tail
from scripts.platform_checks.suite import run_pytest

_PYTHON_VERSION = "3.11"  # later ones call CopyFile2 and VariantToString, which Wine 8 lacks
_PYTHON, _PREFIX = SCRATCH / "wine/python", SCRATCH / "wine/prefix"
# A copy, which gets a .venv of its own. Players' folders have spaces in their names.
_CHECKOUT = SCRATCH / "wine/my games"
_SCALE = 1.5
# Those that touch files, processes, the driver or the processor's arithmetic.
_TESTS = (
    *("released_worlds", "references", "saves", "recovery", "worlds", "settings"),
    *("command_line", "input", "sound"),
)


def set_up(folder: Path) -> str:
    log = folder / "setup.log"
    with _windows(folder) as display:
        run([*_script("play"), "--version"], log, display.environment, folder)
        expect("planetcraft 0." in tail(log), f"play.cmd did not start the game:\n{tail(log)}")
        status = status_of([*_script("play"), "--size", "100"], log, display.environment, folder)
        expect(status == 1, f"play.cmd gave status {status} for a wrong flag")
        nowhere = display.environment | {"PYTHON": r"C:\no such\python.exe"}
        status = status_of(_script("play"), log, nowhere, folder)
        expect(status == 1 and "needs Python" in tail(log), f"with no Python:\n{tail(log)}")
    return f"play.cmd installs with Python {_PYTHON_VERSION}, passes on flags, and explains failure"


def play(folder: Path) -> str:
    with _windows(folder) as display:
        return play_through(_script("play"), display, folder, scale=_SCALE, quit_by="key alt+F4")


def run_tests(folder: Path) -> str:
    return _run_tests(folder, *(f"tests/test_{name}.py" for name in _TESTS))


def run_every_test(folder: Path) -> str:
    return _run_tests(folder)


def _run_tests(folder: Path, *files: str) -> str:
    with _windows(folder) as display:
        return run_pytest([*_script("test"), *files], folder, display.environment)


def _script(name: str) -> list[str]:
    # Under Wine 8, Python cannot start with a file for its output, but it can with a pipe.
    piped = "bash", "-o", "pipefail", "-c", '"$@" 2>&1 | cat', "bash"
    script = _windows_path(_CHECKOUT / "scripts" / f"{name}.cmd")
    return [*piped, "wine", "cmd", "/c", "call", script]


def _windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@contextmanager
def _windows(folder: Path) -> Iterator[Display]:
    require("wine", "wineserver")
    log = folder / "wine.log"
    _fetch_python(log)
    _copy_checkout()
    with x_display() as display:
        environment = display.environment | {
            "WINEPREFIX": str(_PREFIX),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
            "WINEPATH": ";".join(map(_windows_path, (_PYTHON, _PYTHON / "Library/bin"))),
        }
        environment.pop("PYTHON", None)
        try:
            _make_prefix(environment, log)
            environment["WINEDLLOVERRIDES"] += ";ucrtbase=n,b"  # numpy needs the real one
            yield display._replace(environment=environment)
        finally:
            # It ends what runs in this prefix, and nothing else.
            status_of(["wineserver", "--kill"], log, environment)
            status_of(["wineserver", "--wait"], log, environment)


def _fetch_python(log: Path) -> None:
    if (done := _PYTHON / "ready").exists():
        return
    require("micromamba")
    shutil.rmtree(_PYTHON, ignore_errors=True)
    channel = "--override-channels", "--channel", "conda-forge", "--platform", "win-64"
    python = f"python={_PYTHON_VERSION}"
    run(["micromamba", "create", "--yes", "--prefix", _PYTHON, *channel, python], log)
    done.touch()


def _make_prefix(environment: dict[str, str], log: Path) -> None:
    if (done := _PREFIX / "ready").exists():
        return
    run(["wine", "wineboot", "--init"], log, environment)
    run(["wine", "winecfg", "-v", "win10"], log, environment)
    dots_per_inch = "/v", "LogPixels", "/t", "REG_DWORD", "/d", str(round(96 * _SCALE)), "/f"
    run(["wine", "reg", "add", r"HKCU\Control Panel\Desktop", *dots_per_inch], log, environment)
    run(["wineserver", "--wait"], log, environment)
    done.touch()


def _copy_checkout() -> None:
    for old in _CHECKOUT.glob("*"):
        if old.is_file():
            old.unlink()
        elif old.name != ".venv":
            shutil.rmtree(old)
    listing = "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (_CHECKOUT / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, _CHECKOUT / name)
