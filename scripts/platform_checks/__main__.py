"""Runs the chosen steps, and says how each went."""

import shutil
import signal
import sys
import time
import traceback
from argparse import ArgumentParser
from collections import Counter
from subprocess import SubprocessError

from planetcraft import PlanetcraftError
from scripts.platform_checks import drivers, intel_mac, wayland, wheels, wine
from scripts.platform_checks.steps import ROOT, SCRATCH, FailedError, SkippedError, Step

STEPS: dict[str, Step] = {
    "wheels": wheels.check_wheels,
    "intel-mac": intel_mac.run_tests,
    "strict/tests": drivers.STRICT.run_tests,
    "strict/play": drivers.STRICT.play,
    "zink/tests": drivers.ZINK.run_tests,
    "zink/play": drivers.ZINK.play,
    "wayland/tests": wayland.run_tests,
    "wayland/play": wayland.play,
    "wine/setup": wine.set_up,
    "wine/play": wine.play,
    "wine/tests": wine.run_tests,
}
# Too slow to be run unless they are asked for.
SLOW_STEPS: dict[str, Step] = {"wine-suite": wine.run_every_test}


def main() -> int:
    known = STEPS | SLOW_STEPS
    parser = ArgumentParser(
        prog="scripts/platforms",
        description="Try the game on other systems and drivers, from one Linux machine.",
        epilog=f"Steps: {', '.join(known)}. The last runs only when it is named.",
    )
    parser.add_argument("names", nargs="*", help="a platform, like wine, or a step, like wine/play")
    chosen: dict[str, Step] = {}
    for word in parser.parse_args().names:
        named = {name: known[name] for name in known if word in (name, name.partition("/")[0])}
        if not named:
            parser.error(f"nothing is called {word!r}; the steps are {', '.join(known)}")
        chosen |= named
    # So that Wine and the displays are ended too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    began = time.monotonic()
    verdicts = Counter(_run(name, step) for name, step in (chosen or STEPS).items())
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    print(f"\n{counts} in {time.monotonic() - began:.0f} s")
    return int("FAILED" in verdicts)


def _run(name: str, step: Step) -> str:
    folder = SCRATCH / "last" / name.replace("/", "-")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    print(f"{name:15}", end="", flush=True)
    began, evidence = time.monotonic(), f"\nIts logs are in {folder.relative_to(ROOT)}"
    try:
        verdict, account = "passed", step(folder)
    except SkippedError as reason:
        verdict, account = "skipped", str(reason)
    except (FailedError, PlanetcraftError, SubprocessError) as error:
        verdict, account = "FAILED", f"{error}{evidence}"
    except Exception:  # the other platforms are still worth trying
        verdict, account = "FAILED", traceback.format_exc().rstrip() + evidence
    indented = account.replace("\n", "\n" + " " * 31)
    print(f"{verdict:8}{time.monotonic() - began:4.0f} s  {indented}", flush=True)
    return verdict


if __name__ == "__main__":
    sys.exit(main())
