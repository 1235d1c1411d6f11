"""Times the real game: its start, standing still, and a flight to orbit and back.

Run it with `python -m scripts.fly` and any of the game's flags. It needs a display.
"""

import resource
import sys
import time
from statistics import median

from planetcraft.app import play
from planetcraft.app.bindings import Intent
from planetcraft.app.cli import main
from planetcraft.game.controls import Controls

STARTED = time.perf_counter()
LEGS = {
    "settling": (4, Controls()),
    "standing": (4, Controls()),
    "climbing": (15, Controls(jump=True)),
    "diving": (17, Controls(sneak=True)),
}


class Flight(play.Play):
    controls = Controls()

    def run(self) -> None:
        self.window.capture(True)
        self.frame(0)
        report = [f"start {time.perf_counter() - STARTED:.1f} s"]
        for name, (seconds, self.controls) in LEGS.items():
            self.player.flying, frames = self.controls != Controls(), [0.0]
            while sum(frames) < seconds:
                start = time.perf_counter()
                self.frame(frames[-1])
                frames.append(time.perf_counter() - start)
            report.append(
                f"{name} {1 / median(frames):.0f} fps (worst {1000 * max(frames):.0f} ms)"
            )
        print(*report, f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB", sep="; ")

    def _obey(self, intent: Intent) -> None:
        self.player.controls = self.controls


if __name__ == "__main__":
    play.Play = Flight  # type: ignore[misc]
    sys.exit(main())
