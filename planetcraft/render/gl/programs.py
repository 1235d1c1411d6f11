"""Loads the programs in `shaders/`, and binds textures to them by name."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, cast

import moderngl

from planetcraft.render.gl.context import Rectangle, scissored
from planetcraft.render.gl.raw import draw_triangle, drop_shaders

_FOLDER = files("planetcraft.shaders")
_INCLUDE = re.compile(r'#include "(.+)"')
# Each sampler has a texture unit of its own, so a texture stays bound from pass to pass. There are
# at least 48, of which one shader may read 16. Unit 0 is left for moderngl to create textures on.
_SAMPLERS = (
    *("source", "second_source", "grain", "tiles", "page_slots", "placements", "far_pictures"),
    *("gbuffer_color", "gbuffer_normal", "gbuffer_depth", "lit_scene"),
    *("old_shadows", "new_shadows", "moving_shadows"),
    *("sky_table", "cloud_map", "front_cube", "nebula_map"),
    *("backdrop", "toned_backdrop", "haze_view", "cloud_view"),
)
_UNITS = {name: unit for unit, name in enumerate(_SAMPLERS, 1)}
_bound: dict[str, object] = {}
Rewrite = Callable[[str, str], tuple[str, str]]


def bind(
    sampler: str, texture: moderngl.Texture | moderngl.TextureArray | moderngl.Texture3D
) -> None:
    if _bound.get(sampler) is not texture:
        _bound[sampler] = texture
        texture.use(_UNITS[sampler])


def uniform(program: moderngl.Program, name: str) -> moderngl.Uniform:
    return cast(moderngl.Uniform, program[name])


@cache
def _lines_of(path: str) -> list[str]:
    return _FOLDER.joinpath(path).read_text("utf-8").splitlines()


@cache
def _exists(path: str) -> bool:
    return _FOLDER.joinpath(path).is_file()


def shader_source(name: str, prelude: str = "", switches: Sequence[str] = ()) -> str:
    """Expand each include once. Errors are numbered `file:line`, as listed at the top."""
    included: list[str] = []
    # With this switch, an include in `software/` stands in for the usual one.
    folders = ("software", "include") if "FUSED" in switches else ("include",)

    def expand(path: str) -> Iterable[str]:
        included.append(path)
        file_number = len(included)
        yield f"#line 1 {file_number}"
        for number, line in enumerate(_lines_of(path), 2):
            if not (match := _INCLUDE.fullmatch(line)):
                yield line
                continue
            found = next(it for folder in folders if _exists(it := f"{folder}/{match[1]}"))
            if found not in included:
                yield from expand(found)
            yield f"#line {number} {file_number}"

    body = list(expand(name))
    legend = [f"// {number}: {path}" for number, path in enumerate(included, 1)]
    stage = ["FRAGMENT"] * name.endswith(".frag")
    defines = [f"#define {switch}" for switch in (*stage, *switches)]
    return "\n".join(["#version 330 core", *legend, *defines, prelude, *body, ""])


class Programs:
    """Compiles each combination of shaders and switches the first time it is asked for."""

    def __init__(
        self, gl: moderngl.Context, prelude: str = "", rewrite: Rewrite | None = None
    ) -> None:
        """`rewrite` is given the two sources of each full-screen pass."""
        self.gl, self._prelude, self._rewrite = gl, prelude, rewrite
        self.linked: dict[tuple[str, ...], moderngl.Program] = {}
        self.is_warming_up = False
        self._uniforms: dict[moderngl.Program, dict[str, Any]] = {}
        self._bare: dict[moderngl.Program, moderngl.VertexArray] = {}

    def get(self, vertex: str, fragment: str, *switches: str) -> moderngl.Program:
        key = vertex, fragment, *switches
        if key not in self.linked:
            names = f"{vertex}.vert", f"{fragment}.frag"
            vertex, fragment = (shader_source(name, self._prelude, switches) for name in names)
            if self._rewrite and key[0] == "screen":
                vertex, fragment = self._rewrite(vertex, fragment)
            program = self.linked[key] = self.gl.program(vertex, fragment)
            drop_shaders(program)
            for sampler, unit in _UNITS.items():
                if sampler in program:
                    uniform(program, sampler).value = unit
        return self.linked[key]

    def without_vertices(self, program: moderngl.Program) -> moderngl.VertexArray:
        if program not in self._bare:
            self._bare[program] = self.gl.vertex_array(program, [])
            self._bare[program].vertices = 3
        return self._bare[program]

    def fill(
        self,
        target: moderngl.Framebuffer,
        fragment: str,
        *switches: str,
        within: Iterable[Rectangle] | None = None,
        **uniforms: Any,
    ) -> None:
        """Run a fragment shader on every pixel of `target`, or on those `within` some parts."""
        program = self.get("screen", fragment, *switches)
        if uniforms and uniforms != self._uniforms.get(program):
            self._uniforms[program] = uniforms
            for name, value in uniforms.items():
                uniform(program, name).value = value
        target.use()
        triangle = self.without_vertices(program)
        # moderngl's own draw is quicker, but no other thread runs while the driver compiles for it.
        draw = draw_triangle if self.is_warming_up else moderngl.VertexArray.render
        if within is None:
            draw(triangle)
        for part in within or ():
            with scissored(target, part):
                draw(triangle)
