import re
import subprocess
from importlib.resources import files
from itertools import product

import numpy as np
import pytest
from scenes import EARTH, above, make, pixels, point

from planetcraft.planet import lattice
from planetcraft.planet.seams import ChunkKey
from planetcraft.render import placement
from planetcraft.render.frame import Frame, prelude
from planetcraft.render.programs import shader_source
from planetcraft.scene.photo import studio

SHADERS = files("planetcraft.shaders")
# The switches of a program that has everything on.
ALL = (
    "HDR",
    "SHADOW",
    "MOVING_SHADOWS",
    "SHADOWS",
    "CLOUDS",
    "CLOUDS_AHEAD",
    "FOG",
    "STARS",
    "CUTOUT",
    "WARPED",
    "POINT_LIGHTS 4",
)


@pytest.mark.parametrize(
    "switches",
    [(), ALL, ("FUSED", "CUTOUT", "STARS"), ("NEARBY", "DISCS", "SHADOWS")],
    ids=["plain", "everything", "fused", "sorted"],
)
@pytest.mark.parametrize(
    "fragment", sorted(f.name for f in SHADERS.iterdir() if f.name.endswith(".frag"))
)
def test_the_reference_compiler_links_every_program(fragment, switches, tmp_path):
    vertex = fragment.replace(".frag", ".vert")
    names = vertex if (SHADERS / vertex).is_file() else "screen.vert", fragment
    for name in names:
        source = shader_source(name, prelude(), (*switches, "CLOUD_STEPS 8"))
        assert not re.search(r"texture2D\(|gl_FragColor|#extension", source)
        (tmp_path / name).write_text(source)
    result = subprocess.run(
        ["glslangValidator", "-l", *names], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("size", [0, 64, 512, 4096, 8192, EARTH])
def test_glsl_places_a_vertex_where_python_does(size, rng):
    shape, gl = make(size)._lattice, studio().gl
    main = "in vec3 place; out vec3 point; void main() { point = site_at(place).point; }"
    source = (
        shader_source("include/lattice.glsl", prelude(), placement.lattice_switches(shape)) + main
    )
    last = (size or 2**30) // 16 - 1
    with gl:
        program, frame = gl.program(source, varyings=["point"]), Frame(gl)
        for key in map(ChunkKey._make, product(range(6 if size else 1), (0, last // 3), (last,))):
            places = np.float32(rng.uniform((0, 0, 0), (16, 16, 256), (64, 3)))
            expected = [
                lattice.position_from_grid(shape, key.face, key.i * 16 + x, key.j * 16 + y, layer)
                for x, y, layer in places.tolist()
            ]
            eye, found = expected[0], gl.buffer(reserve=places.nbytes)
            placement.set_lattice(frame, shape, eye)
            frame.upload()
            program["placement"].write(
                placement.anchored(shape, eye, placement.fixed_placement(shape, key))
            )
            gl.simple_framebuffer((1, 1)).use()
            gl.vertex_array(program, [(gl.buffer(places), "3f", "place")]).transform(found)
            error = np.frombuffer(found.read(), "f4").reshape(-1, 3) - np.subtract(expected, eye)
            assert np.abs(error).max() < (0.025 if size == 8192 else 0.003)


def test_relaying_the_uniform_block_changes_no_pixel(monkeypatch):
    world = make(512, "default", 1)
    eye = point(world, above(world.surface(10, 20), 30))
    pictures = [pixels(world, eye, (0, 1, -0.3), hour=hour) for hour in (10, 22)]
    programs = studio().renderer.programs
    assert programs._rewrite
    monkeypatch.setattr(programs, "_rewrite", None)
    monkeypatch.setattr(programs, "linked", {})
    direct = [pixels(world, eye, (0, 1, -0.3), hour=hour) for hour in (10, 22)]
    assert np.abs(np.subtract(direct, pictures)).max() <= 2


def test_a_driver_with_only_sixteen_texture_units_draws_the_same(monkeypatch):
    world = make(512, "default", 1)
    eye = point(world, above(world.surface(10, 20), 50))
    usual = pixels(world, eye, (0, 1, -0.3), (161, 91), style="ink")
    pixels(world, eye, (0, 1, -0.3))
    monkeypatch.setattr(studio().gl, "default_texture_unit", 15)
    assert np.array_equal(usual, pixels(world, eye, (0, 1, -0.3), (161, 91), style="ink"))
