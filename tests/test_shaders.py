import re
import shutil
import subprocess
import sys
from ctypes import c_uint
from importlib.resources import files
from itertools import product

import numpy as np
import pytest
from scenes import EARTH, REGISTRY, above, make, pixels, point

from planetcraft.meshing.far import Node
from planetcraft.planet import lattice
from planetcraft.planet.seams import ChunkKey
from planetcraft.render import placement
from planetcraft.render.gl import programs, raw
from planetcraft.render.gl.programs import shader_source
from planetcraft.render.gl.tables import PlacementTable
from planetcraft.render.gl.uniforms import FrameUniforms, prelude
from planetcraft.render.software.quad_bounds import corners_of
from planetcraft.scene.overview import far_tile
from planetcraft.scene.photo import headless_renderer

SHADERS = files("planetcraft.shaders")
ATTACHED_SHADERS, FRAMEBUFFER, DEPTH_ATTACHMENT, DEPTH_SIZE = 0x8B85, 0x8D40, 0x8D00, 0x8216
# The switches of a program that has everything on.
ALL = (
    "HDR",
    "SHADOW",
    "MOVING_SHADOWS",
    "SHADOWS",
    "CLOUDS",
    "CLOUDS_AHEAD",
    "STARS",
    "REFLECTIONS",
    "CUTOUT",
    "WARPED",
    "FAR_LAND",
    "POINT_LIGHTS 4",
)


@pytest.mark.skipif(
    sys.platform != "linux" and not shutil.which("glslangValidator"),
    reason="glslangValidator is not installed",
)
@pytest.mark.parametrize(
    "switches",
    [(), ALL, ("FUSED", "CUTOUT", "STARS"), ("DISCS", "SHADOWS")],
    ids=["plain", "everything", "fused", "sorted"],
)
@pytest.mark.parametrize(
    "fragment", sorted(f.relative_to(SHADERS).as_posix() for f in SHADERS.rglob("*.frag"))
)
def test_the_reference_compiler_links_every_program(fragment, switches, tmp_path):
    vertex = fragment.replace(".frag", ".vert")
    names = vertex if (SHADERS / vertex).is_file() else "screen.vert", fragment
    for name in names:
        source = shader_source(name, prelude(), (*switches, "CLOUD_STEPS 8"))
        assert not re.search(r"texture2D\(|gl_FragColor|#extension", source)
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    result = subprocess.run(
        ["glslangValidator", "-l", *names], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout


def placed_at(gl, program, points, matrix, anchor):
    """Give every vertex one placement, from past the table's first row. Return its owners."""
    slot, table = 70, PlacementTable(gl, points)
    pages = gl.texture((256, 1), 1, np.full(256, slot, "u2"), dtype="u2")
    table.put(slot, matrix)
    table.bind(anchor)
    programs.bind("page_slots", pages)
    for sampler in ("page_slots", "placements"):
        program[sampler].value = programs._UNITS[sampler]
    return table, pages


@pytest.mark.parametrize("size", [0, 64, 512, 4096, 8192, EARTH])
def test_glsl_places_a_vertex_where_python_does(size, rng):
    shape, gl = make(size)._lattice, headless_renderer().gl
    main = "in vec3 place; out vec3 point; void main() { point = site_at(place).point; }"
    source = (
        shader_source("include/lattice.glsl", prelude(), placement.lattice_switches(shape)) + main
    )
    last = (size or 2**30) // 16 - 1
    with gl:
        program, frame = gl.program(source, varyings=["point"]), FrameUniforms(gl)
        for key in map(ChunkKey._make, product(range(6 if size else 1), (0, last // 3), (last,))):
            places = np.float32(rng.uniform((0, 0, 0), (16, 16, 256), (64, 3)))
            expected = [
                lattice.position_from_grid(shape, key.face, key.i * 16 + x, key.j * 16 + y, layer)
                for x, y, layer in places.tolist()
            ]
            eye, found = expected[0], gl.buffer(reserve=places.nbytes)
            placement.set_lattice(frame, shape, eye)
            frame.upload()
            held = placed_at(
                gl,
                program,
                4,
                placement.chunk_placement(shape, key, np.zeros((2, 2))),
                placement.anchor_for(shape, eye),
            )
            gl.simple_framebuffer((1, 1)).use()
            gl.vertex_array(program, [(gl.buffer(places), "3f", "place")]).transform(found)
            error = np.frombuffer(found.read(), "f4").reshape(-1, 3) - np.subtract(expected, eye)
            del held
            assert np.abs(error).max() < (0.025 if size == 8192 else 0.003)


@pytest.mark.parametrize("size", [0, 64, 512, 8192, EARTH])
def test_glsl_places_a_far_tile_where_python_does(size):
    terrain, gl = make(size, "default", 1)._chunks.terrain, headless_renderer().gl
    shape, top = terrain.lattice, ((size or EARTH) // 16).bit_length() - 1
    with gl:
        program = gl.program(
            shader_source("far.vert", prelude(), ["FUSED"]), varyings=["surface_point"]
        )
        frame = FrameUniforms(gl)
        placement.set_lattice(frame, shape, (shape.radius, 0, 0))
        frame.set(anchor=(0, 0, 0))
        frame.upload()
        gl.simple_framebuffer((1, 1)).use()
        for face, level in product(range(6 if size else 1), {1, (top + 1) // 2, top}):
            last = (1 << top - level) - 1
            node = Node(level, face, (0, last // 3, last)[face % 3], last)
            quads = far_tile(terrain, REGISTRY.textures, node, 16, []).quads
            expected, placed = (
                corners_of(shape, node, quads),
                placement.tile_placement(shape, node, 16),
            )
            found = gl.buffer(reserve=expected.nbytes)
            held = placed_at(gl, program, 1, placed, tuple(placed[0, :3]))
            gl.vertex_array(program, [(gl.buffer(quads), "2u4", "packed_vertex")]).transform(found)
            error = np.frombuffer(found.read(), "f4") - expected.ravel()
            del held
            assert np.abs(error).max() < 2e-6 * np.abs(expected).max()


def test_a_shadow_map_has_sixteen_bits():
    with headless_renderer().gl as gl:
        target, bits = raw.DepthTarget(gl, 8), (c_uint * 1)()
        target.clear()
        ask = raw.function(gl, "glGetFramebufferAttachmentParameteriv", "iiip")
        ask(FRAMEBUFFER, DEPTH_ATTACHMENT, DEPTH_SIZE, bits)
        assert bits[0] == 16
        assert gl.error == "GL_NO_ERROR"


def test_a_linked_program_keeps_no_shader():
    with headless_renderer().gl as gl:
        count, program = (
            (c_uint * 1)(7),
            headless_renderer().renderer.programs.get("screen", "grain"),
        )
        raw.function(gl, "glGetProgramiv", "iip")(program.glo, ATTACHED_SHADERS, count)
        assert count[0] == 0


def test_relaying_the_uniform_block_changes_no_pixel(monkeypatch):
    world = make(512, "default", 1)
    eye = point(world, above(world.surface(10, 20), 30))
    pictures = [pixels(world, eye, (0, 1, -0.3), hour=hour) for hour in (10, 22)]
    programs = headless_renderer().renderer.programs
    assert programs._rewrite
    monkeypatch.setattr(programs, "_rewrite", None)
    monkeypatch.setattr(programs, "linked", {})
    direct = [pixels(world, eye, (0, 1, -0.3), hour=hour) for hour in (10, 22)]
    assert np.abs(np.subtract(direct, pictures)).max() <= 2


def test_no_shader_reads_more_textures_or_units_than_every_driver_has():
    assert max(programs._UNITS.values()) < 48
    for file in (*SHADERS.rglob("*.frag"), *SHADERS.rglob("*.vert")):
        source = shader_source(file.relative_to(SHADERS).as_posix(), "", ALL)
        samplers = set(re.findall(r"uniform u?sampler\w+ (\w+)", source))
        assert samplers <= programs._UNITS.keys()
        assert len(samplers) <= 16


def test_no_constant_calls_a_function_which_apples_compiler_might_refuse():
    for file in (it for it in SHADERS.rglob("*") if it.suffix in (".vert", ".frag", ".glsl")):
        for constant in re.findall(r"^const [^;]+;", file.read_text("utf-8"), re.M):
            assert not re.search(r"\b(?![iu]?vec|mat|float|u?int)[a-z]\w*\(", constant), constant
