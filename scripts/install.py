"""Makes .venv and fills it, if pyproject.toml has changed. `setup` and `setup.cmd` call it.

install.py [EXTRA]    install, with that list of optional dependencies
install.py --check    succeed if this Python will do
"""

import subprocess
import sys
import sysconfig
from pathlib import Path
from platform import machine

ROOT = Path(__file__).resolve().parents[1]
_VENV = ROOT / ".venv"


def has_wheels(version: tuple[int, int], system: str, processor: str) -> bool:
    """Whether a Python is worth trying. `system` is as sysconfig names it, like win-amd64."""
    is_intel_mac = system.startswith("macosx") and processor == "x86_64"
    newest = (3, 13) if is_intel_mac else (3, 15)
    return (3, 11) <= version <= newest and system not in ("win32", "win-arm64")


def install(extra: str) -> int:
    # A copy of pyproject.toml records what was installed, and for which checkout.
    stamp = _VENV / (f"installed-{extra}" if extra else "installed")
    wanted = bytes(ROOT) + b"\n" + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return 0
    print("Installing Python packages into .venv", flush=True)
    python = _VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    # If a dependency's newest release has no wheel, an older one is better than a compiler.
    pip = (
        python,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--prefer-binary",
    )
    project = f".[{extra}]" if extra else "."
    status = subprocess.call([sys.executable, "-m", "venv", _VENV]) or subprocess.call(
        [*pip, "--editable", project], cwd=ROOT
    )
    if not status:
        stamp.write_bytes(wanted)
    return status


if __name__ == "__main__":
    word = "".join(sys.argv[1:2])
    if word == "--check":
        sys.exit(not has_wheels(sys.version_info[:2], sysconfig.get_platform(), machine()))
    sys.exit(install(word))
