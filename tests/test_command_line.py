import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from desktop import cache_in
from PIL import Image

from planetcraft import jit
from planetcraft.cli.flags import parse
from planetcraft.cli.main import main
from planetcraft.render.device import profile_named

ROOT = Path(__file__).parents[1]


def run(*words, **environment):
    inherited = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return subprocess.run(
        [sys.executable, *words],
        env=inherited | environment,
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--size 100", "--size: must be a power of two"),
        ("--flat --size 64", "--size"),
        ("--seed x", "--seed"),
        ("--window 0x0", "--window"),
        ("--window 99999x5", "--window"),
        ("--quality ultra", "--quality"),
        ("--view-distance 5", "--view-distance"),
        ("--frobnicate", "--frobnicate"),
        ("shot", "OUT.png"),
        ("shot a.png --at 95,0", "--at"),
        ("shot a.png --at 5", "--at"),
        ("shot a.png --hour nan", "--hour"),
        ("shot a.png --pitch -91", "--pitch"),
        ("shot a.png --flat --altitude -200", "--altitude"),
        ("shot a.txt", "must end in"),
        ("shot nowhere/a.png", "no folder nowhere"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(words, cause, capsys):
    assert main(words.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_flags_work_as_people_type_them():
    flags = parse(
        [
            "shot",
            "a.png",
            "--at",
            "-25, 134",
            "--window",
            "640X360",
            "--quality",
            "Low",
            "--seed",
            "-3",
        ]
    )
    assert (flags.at, flags.window, flags.quality, flags.seed) == (
        (-25, 134),
        (640, 360),
        "low",
        -3,
    )


@pytest.mark.parametrize("shape", [[], ["--flat"]], ids=["planet", "flat"])
def test_a_shot_follows_its_flags(shape):
    words = [
        "shot",
        "my shot.PNG",
        *shape,
        "--terrain",
        "level",
        "--window",
        "64x36",
        "--view",
        "normals",
    ]
    skies = []
    for pitch in ("90", "-90"):
        assert main([*words, "--at", "-25,134", "--altitude", "20", "--pitch", pitch]) == 0
        skies.append(Image.open("my shot.PNG").getbbox())
    assert skies == [None, (0, 0, 64, 36)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be denied its display")
def test_without_a_display_the_remedy_is_named():
    result = run("-m", "planetcraft")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "no display" in line
    assert "planetcraft shot" in line


@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa can be made to refuse 3.3")
def test_without_opengl_3_3_the_remedy_is_named():
    result = run("-m", "planetcraft", "shot", "a.png", MESA_GL_VERSION_OVERRIDE="2.1")
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "OpenGL 3.3 is not available" in result.stderr


@pytest.mark.long
def test_kernels_compile_without_a_cache_where_nothing_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    script = (
        "import planetcraft as p, planetcraft.jit as j;"
        "print(j.CACHE, p.World.flat(terrain='level').block(p.Cell(0, 0, 0, 127)))"
    )
    result = run("-c", script, **cache_in(tmp_path / "file" / "cache"))
    assert result.stdout.split() == ["None", "grass"], result.stderr


def test_the_cache_changes_with_any_file_that_kernels_use(monkeypatch):
    before, read = jit._fingerprint(), Path.read_bytes
    for name in ("vectors.py", "layout.py", "batches.py", "velocity.py", "hud.py"):
        monkeypatch.setattr(
            Path, "read_bytes", lambda path, n=name: read(path) + b"#" * (path.name == n)
        )
        assert (jit._fingerprint() != before) == (name != "hud.py")


def test_kernels_made_by_another_install_or_processor_do_not_count_as_compiled(tmp_path):
    def share(work="", **environment):
        script = (
            "import numpy as np; from planetcraft import jit;"
            "from planetcraft.scene import map_painter;"
            f"from planetcraft.planet.lattice import FLAT; print(jit.share_compiled()); {work}"
        )
        result = run("-c", script, **cache_in(tmp_path / "cache"), **environment)
        assert result.returncode == 0, result.stderr
        return float(result.stdout)

    shutil.copytree(ROOT / "planetcraft", tmp_path / "copy" / "planetcraft")
    assert (
        share("map_painter.find_columns(FLAT, np.zeros((1, 3)), np.zeros((1, 3), np.int64))") == 0
    )
    assert share() > 0
    assert share(PYTHONPATH=str(tmp_path / "copy")) == 0
    assert share(NUMBA_CPU_NAME="generic") == 0


def test_each_python_has_a_cache_of_its_own(monkeypatch):
    before = jit._fingerprint()
    monkeypatch.setattr(sys.implementation, "cache_tag", "cpython-399")
    assert jit._fingerprint() != before


@pytest.mark.parametrize(
    ("device", "quality"),
    [("llvmpipe (LLVM 15)", "low"), ("Mesa Intel(R) UHD Graphics", "medium"), ("Apple M2", "high")],
)
def test_the_quality_suits_the_device(device, quality):
    assert profile_named(device).quality == quality
