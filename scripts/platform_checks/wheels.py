"""Checks that pip would compile nothing on any supported system.

pip takes the newest release even if it has no wheel, so each system is resolved twice, with and
without source archives, and the two must agree. uv resolves, since `pip --platform` still reads
environment markers for the machine that it runs on.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from scripts.platform_checks.steps import ROOT, SCRATCH, FailedError, expect


class System(NamedTuple):
    name: str
    triple: str
    pythons: tuple[str, ...]
    macos: str = ""  # the oldest release


UV = sys.executable, "-m", "uv", "--cache-dir", str(SCRATCH / "uv")
_PYTHONS = "3.11", "3.12", "3.13", "3.14", "3.15"
INTEL_MAC = System("Intel Mac", "x86_64-apple-darwin", _PYTHONS[:3], "12.0")
# The first is the one that the others are compared with.
SYSTEMS = (
    System("Linux x86-64", "x86_64-manylinux_2_28", _PYTHONS),
    System("Windows x86-64", "x86_64-pc-windows-msvc", _PYTHONS),
    System("Apple Silicon", "aarch64-apple-darwin", _PYTHONS, "12.0"),
    INTEL_MAC,
)
_NEEDS_NO_COMPILER = "mutf8"  # for the tests; without one, its source installs as plain Python
Versions = dict[str, str]


def check_wheels(folder: Path) -> str:
    targets = [(system, python) for system in SYSTEMS for python in system.pythons]
    with ThreadPoolExecutor(4) as pool:
        results = dict(zip(targets, pool.map(lambda it: _judge(folder, *it), targets), strict=True))
    problems = [problem for _, problem in results.values() if problem]
    expect(not problems, "\n".join(problems))
    lines = [f"{len(targets)} pairs of system and Python get wheels for play and for the tests"]
    for (system, python), (versions, _) in results.items():
        usual = results[SYSTEMS[0], python][0]
        if older := [f"{it} {versions[it]}" for it in versions if _differs(it, versions, usual)]:
            lines.append(f"unlike Linux, {system.name} with {python} gets {', '.join(older)}")
    return "\n".join(lines)


def _differs(name: str, versions: Versions, others: Versions) -> bool:
    return others.get(name, versions[name]) != versions[name]


def _judge(folder: Path, system: System, python: str) -> tuple[Versions, str]:
    """Return what it installs, and what is wrong with that."""
    try:
        newest = resolve(system, python)
        (folder / f"{system.triple}-{python}.txt").write_text(
            "".join(f"{name}=={version}\n" for name, version in newest.items())
        )
        wheels = resolve(
            system, python, "--only-binary", ":all:", "--no-binary", _NEEDS_NO_COMPILER
        )
    except FailedError as error:
        return {}, f"{system.name} with {python}: {error}"
    built = [
        f"{name} {newest[name]} (the last wheel is {wheels[name]})"
        for name in newest
        if _differs(name, newest, wheels)
    ]
    return newest, f"{system.name} with {python} compiles {', '.join(built)}" if built else ""


def resolve(system: System, python: str, *options: str) -> Versions:
    command = (
        *(*UV, "pip", "compile", "pyproject.toml", "--extra", "dev", "--python", sys.executable),
        *("--python-platform", system.triple, "--python-version", python, *options),
        *("--quiet", "--no-header", "--no-annotate"),
    )
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": system.macos}
    result = subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )
    expect(result.returncode == 0, " ".join(result.stderr.split()))
    return dict(line.split("==") for line in result.stdout.splitlines())
