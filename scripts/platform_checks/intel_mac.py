"""The older numba and moderngl that an Intel Mac gets, tried in their Linux builds."""

import os
import sys
from pathlib import Path

from scripts.platform_checks.steps import SCRATCH, SkippedError, run
from scripts.platform_checks.suite import run_pytest
from scripts.platform_checks.wheels import INTEL_MAC, UV, resolve

_VENV = SCRATCH / "intel-mac"
_TESTS = "tests/test_released_worlds.py", "tests/test_references.py"


def run_tests(folder: Path) -> str:
    version, python, log = (
        "{}.{}".format(*sys.version_info),
        _VENV / "bin/python",
        folder / "uv.log",
    )
    if version not in INTEL_MAC.pythons:
        raise SkippedError(f"those releases have no wheels for Python {version}")
    versions = resolve(INTEL_MAC, version)
    pins = [f"{name}=={number}" for name, number in versions.items()]
    run([*UV, "venv", "--allow-existing", "--python", sys.executable, _VENV], log)
    run([*UV, "pip", "install", "--python", python, "--no-deps", *pins, "--editable", "."], log)
    # On Linux that moderngl opens the libraries by names that only the -dev packages provide.
    for name in ("libGL.so", "libEGL.so"):
        if library := next(Path("/usr/lib").glob(f"*-linux-gnu/{name}.1"), None):
            (folder / name).symlink_to(library)
    environment = os.environ | {
        "LD_LIBRARY_PATH": str(folder),
        "XDG_CACHE_HOME": str(_VENV / "cache"),
    }
    account = run_pytest([python, "-m", "pytest", "-n", "logical", *_TESTS], folder, environment)
    return f"numba {versions['numba']} and moderngl {versions['moderngl']}: {account}"
