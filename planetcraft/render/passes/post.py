"""Post-processing: bloom and tone mapping, anti-aliasing, ink, and the view in a liquid."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import moderngl

from planetcraft.render.camera import Camera
from planetcraft.render.gl.context import Size, Target, shrunk
from planetcraft.render.gl.programs import Programs, bind
from planetcraft.render.gl.raw import COLOR, blit
from planetcraft.render.quality import Quality
from planetcraft.render.view import Immersion, View

Effect = Callable[[moderngl.Texture, moderngl.Framebuffer], None]
_BLOOM_SHRINKS = (4, 8, 16, 32)
_BLOOM_FLOOR = 1.15
# Ink is worked at about this height, so that the brush is the same size at any resolution.
_INK_HEIGHT = 400


class PostPass:
    """Owns the targets for one size of picture."""

    def __init__(self, programs: Programs, size: Size) -> None:
        self._programs, self._size = programs, size
        self._depth = programs.gl.depth_renderbuffer(size)
        self._scenes: dict[Target, moderngl.Framebuffer] = {}
        self._targets: dict[str, Target] = {}

    def scene(self, quality: Quality) -> moderngl.Framebuffer:
        """Where the lit scene goes."""
        return self._with_depth(self._source(quality))

    def bind_lit_scene(self, quality: Quality) -> None:
        """A small copy of the scene so far, for water to mirror."""
        self._programs.gl.enable_only(moderngl.NOTHING)
        copy = self._target("lit", shrunk(self._size, 2), "f2")
        bind("source", self._source(quality).texture)
        self._programs.fill(copy.framebuffer, "copy")
        bind("lit_scene", copy.texture)

    def _with_depth(self, source: Target) -> moderngl.Framebuffer:
        if source not in self._scenes:
            self._scenes[source] = self._programs.gl.framebuffer(source.texture, self._depth)
        return self._scenes[source]

    def draw(
        self, view: View, camera: Camera, quality: Quality, target: moderngl.Framebuffer
    ) -> None:
        gl, source = self._programs.gl, self._source(quality)
        effects: list[Effect] = [self._resolve] if quality.polished else []
        if view.settings.style == "ink":
            effects.append(self._ink)
        if quality.polished:
            effects.append(self._antialias)
        if view.immersion:
            effects.append(
                partial(self._immerse, view.immersion, camera, view.settings.reduced_motion)
            )
        gl.enable_only(moderngl.NOTHING)
        for index, effect in enumerate(effects[:-1]):
            following = self._target("odd" if index % 2 else "even", self._size)
            effect(source.texture, following.framebuffer)
            source = following
        (effects[-1] if effects else self._copy)(source.texture, target)

    def _source(self, quality: Quality) -> Target:
        if quality.polished:
            return self._target("hdr", self._size, "f2")
        return self._target("odd", self._size)

    def _copy(self, source: moderngl.Texture, target: moderngl.Framebuffer) -> None:
        blit(self._targets["odd"].framebuffer, target, COLOR)

    def _target(self, name: str, size: Size, kind: str = "f1") -> Target:
        if name not in self._targets:
            self._targets[name] = Target(self._programs.gl, size, kind=kind)
        return self._targets[name]

    def _blur(
        self, source: moderngl.Texture, target: Target, reach: float, floor: float = 0
    ) -> None:
        """`reach` is in the source's pixels."""
        bind("source", source)
        self._programs.fill(target.framebuffer, "blur", reach=reach, floor_level=floor)

    def _resolve(self, source: moderngl.Texture, target: moderngl.Framebuffer) -> None:
        gl = self._programs.gl
        chain = [self._target(f"bloom {n}", shrunk(self._size, n), "f2") for n in _BLOOM_SHRINKS]
        self._blur(source, chain[0], 1.0, _BLOOM_FLOOR)
        for larger, smaller in pairwise(chain):
            self._blur(larger.texture, smaller, 1.0)
        gl.enable(moderngl.BLEND)
        gl.blend_func = moderngl.ONE, moderngl.ONE
        for index in reversed(range(1, len(chain))):
            self._blur(chain[index].texture, chain[index - 1], 0.75)
        gl.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        gl.disable(moderngl.BLEND)
        bind("source", source)
        bind("second_source", chain[0].texture)
        self._programs.fill(target, "resolve")

    def _antialias(self, source: moderngl.Texture, target: moderngl.Framebuffer) -> None:
        bind("source", source)
        self._programs.fill(target, "antialias")

    def _ink(self, source: moderngl.Texture, target: moderngl.Framebuffer) -> None:
        shrink = max(round(self._size[1] / _INK_HEIGHT), 1)
        wash = self._target("wash", shrunk(self._size, shrink))
        soft = self._target("soft", shrunk(self._size, 4 * shrink))
        self._bind_grain()
        bind("source", source)
        self._programs.fill(wash.framebuffer, "ink_wash")
        self._blur(wash.texture, soft, 2.0)
        bind("second_source", soft.texture)
        self._programs.fill(target, "ink")

    def _immerse(
        self,
        liquid: Immersion,
        camera: Camera,
        steady: bool,
        source: moderngl.Texture,
        target: moderngl.Framebuffer,
    ) -> None:
        self._bind_grain()
        bind("source", source)
        above = liquid.surface_above * camera.scale
        self._programs.fill(
            target, "immersed", molten=liquid.molten, steady=steady, surface_above=above
        )

    def _bind_grain(self) -> None:
        if "grain" not in self._targets:
            grain = self._target("grain", (256, 256))
            grain.texture.repeat_x = grain.texture.repeat_y = True
            self._programs.fill(grain.framebuffer, "grain")
        bind("grain", self._targets["grain"].texture)
