import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from desktop import cache_in
from PIL import Image

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("runs", [False, pytest.param(True, marks=pytest.mark.long)])
def test_the_wheel_is_whole_and_runs_outside_the_checkout(tmp_path, monkeypatch, runs):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    )
    # What pip and setuptools have deprecated is no fault of the game's.
    monkeypatch.delenv("PYTHONWARNINGS")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", source], check=True)
    shutil.rmtree(source)
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", installed, *tmp_path.glob("*.whl")], check=True
    )

    environment = os.environ | {
        "PYTHONPATH": str(installed),
        **cache_in(tmp_path / "cache"),
    }
    where = (
        "from planetcraft import assets, shaders; print(assets.__file__); print(shaders.__file__)"
    )
    found = subprocess.check_output([sys.executable, "-c", where], env=environment, text=True)
    assert [Path(line).parents[2] for line in found.splitlines()] == [installed] * 2
    for folder, goal in (("planetcraft", ""), ("assets", "assets"), ("shaders", "shaders")):
        files = (it.relative_to(ROOT / folder) for it in (ROOT / folder).rglob("*.*"))
        kept = [it for it in files if it.suffix != ".pyc"]
        assert [it for it in kept if not (installed / "planetcraft" / goal / it).exists()] == []
    if not runs:
        return
    shot = [
        shutil.which("planetcraft", path=installed / "bin"),
        "shot",
        "a.png",
        "--window",
        "160x90",
    ]
    subprocess.run(shot, env=environment, check=True)
    assert len(Image.open("a.png").getcolors(160 * 90)) > 300
