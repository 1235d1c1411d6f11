"""Gets an OpenGL 3.3 context, and the small things that every pass does with one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import moderngl
from PIL import Image

from planetcraft.errors import PlanetcraftError

Context = moderngl.Context
Framebuffer = moderngl.Framebuffer
Size = tuple[int, int]
Rectangle = tuple[int, int, int, int]  # left, bottom, width, height

NO_OPENGL = (
    "OpenGL 3.3 is not available ({cause}). Update your graphics driver; on Debian or Ubuntu, "
    "install libegl1, libgl1 and libgl1-mesa-dri"
)


def window_context() -> Context:
    """Attach to the window whose context is current."""
    return _create()


def headless_context() -> Context:
    return _create(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))


def _create(**options: Any) -> Context:
    try:
        gl = moderngl.create_context(require=330, **options)
    except Exception as error:  # moderngl raises the base class itself
        raise PlanetcraftError(NO_OPENGL.format(cause=" ".join(str(error).split()))) from error
    gl.gc_mode, gl.default_texture_unit = "context_gc", 0
    # moderngl's description asks for limits that OpenGL 3.3 lacks, so that error is cleared here.
    _ = gl.info, gl.error
    return gl


class Target:
    """A texture that can be drawn into."""

    def __init__(
        self, gl: Context, size: Size, channels: int = 4, kind: str = "f1", smooth: bool = True
    ) -> None:
        self.texture = gl.texture(size, channels, dtype=kind)
        self.texture.filter = (moderngl.LINEAR if smooth else moderngl.NEAREST,) * 2
        self.texture.repeat_x = self.texture.repeat_y = False
        self.framebuffer = gl.framebuffer(self.texture)

    def picture(self) -> Image.Image:
        rows = self.framebuffer.read(components=3)
        return Image.frombytes("RGB", self.texture.size, rows, "raw", "RGB", 0, -1)


def shrunk(size: Size, factor: int) -> Size:
    return -(-size[0] // factor), -(-size[1] // factor)


@contextmanager
def scissored(target: Framebuffer, part: Rectangle | None) -> Iterator[None]:
    """A scissor that was left on would cut the next clear or copy, whatever its target."""
    target.scissor = part  # type: ignore[assignment]
    yield
    target.scissor = None  # type: ignore[assignment]
