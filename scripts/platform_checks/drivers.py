"""Two more OpenGL drivers that Mesa can be: zink, on Vulkan, and one with no more than 3.3."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from scripts.platform_checks.displays import x_display
from scripts.platform_checks.playthrough import play_through
from scripts.platform_checks.steps import Environment, SkippedError
from scripts.platform_checks.suite import PYTEST, run_pytest

_TESTS = "tests/test_references.py", "tests/test_pictures.py"
_PROBE = """
from planetcraft.render.gl.context import headless_context
gl = headless_context()
raise SystemExit(not ({}))
"""


class Driver(NamedTuple):
    settings: dict[str, str]
    proof: str  # true of a context `gl`, since Mesa falls back to its usual driver in silence
    needs: str

    def run_tests(self, folder: Path) -> str:
        with x_display() as display:
            return run_pytest([*PYTEST, *_TESTS], folder, self._selected(display.environment))

    def play(self, folder: Path) -> str:
        with x_display() as display:
            chosen = display._replace(environment=self._selected(display.environment))
            return play_through([sys.executable, "-m", "planetcraft"], chosen, folder)

    def _selected(self, environment: Environment) -> dict[str, str]:
        selected = {**environment, "LIBGL_ALWAYS_SOFTWARE": "1", **self.settings}
        probe = [sys.executable, "-c", _PROBE.format(self.proof)]
        if subprocess.run(probe, env=selected, capture_output=True, check=False).returncode:
            raise SkippedError(f"the driver did not load; it needs {self.needs}")
        return selected


STRICT = Driver(
    {
        "MESA_GL_VERSION_OVERRIDE": "3.3FC",
        "MESA_GLSL_VERSION_OVERRIDE": "330",
        # This one relaxes 3.3's rules for a complete framebuffer.
        "MESA_EXTENSION_OVERRIDE": "-GL_ARB_ES2_compatibility",
    },
    "gl.version_code == 330 and 'GL_ARB_ES2_compatibility' not in gl.extensions",
    "Mesa (libegl1 and libgl1-mesa-dri)",
)
ZINK = Driver(
    {
        "GALLIUM_DRIVER": "zink",
        "MESA_LOADER_DRIVER_OVERRIDE": "zink",
        "VK_ICD_FILENAMES": os.pathsep.join(
            map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
        ),
    },
    "'zink' in gl.info['GL_RENDERER']",
    "mesa-vulkan-drivers and libvulkan1",
)
