"""The OpenGL 3.3 calls that moderngl does not wrap, or wraps wrongly."""

from collections.abc import Callable
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_int, c_uint, c_void_p
from functools import cache

import moderngl

from planetcraft.content.arrays import Ints, Longs, Pixels

COLOR, DEPTH = 0x4000, 0x0100
_NONE, _TRIANGLES, _BACK, _TEXTURE_2D, _NEAREST = 0, 0x0004, 0x0405, 0x0DE1, 0x2600
_UNSIGNED_SHORT, _UNSIGNED_INT, _DEPTH_COMPONENT, _DEPTH_16 = 0x1403, 0x1405, 0x1902, 0x81A5
_READ_FRAMEBUFFER, _COLOR_ATTACHMENT, _FRAMEBUFFER, _RENDERBUFFER = 0x8CA8, 0x8CE0, 0x8D40, 0x8D41
_UNSIGNED_BYTE, _RGBA, _RGBA_8, _TEXTURE_ARRAY = 0x1401, 0x1908, 0x8058, 0x8C1A
_STAGES = 2


class DepthTarget:
    """A square of 16-bit depths and no colours.

    moderngl's depths take 32 bits, and it leaves a framebuffer's read buffer on a colour that is
    not there, which a strict driver refuses. So it makes a small usual one, which is then altered.
    """

    def __init__(self, gl: moderngl.Context, side: int) -> None:
        self._gl, self.side, self.texture = gl, side, gl.depth_texture((1, 1))
        self._framebuffer = gl.framebuffer(gl.renderbuffer((1, 1)), self.texture)
        self._framebuffer.viewport = 0, 0, side, side
        self.texture.use(gl.default_texture_unit)
        format = _DEPTH_COMPONENT, _UNSIGNED_SHORT
        function(gl, "glTexImage2D", "iiiiiiiip")(
            _TEXTURE_2D, 0, _DEPTH_16, side, side, 0, *format, 0
        )
        self.use()
        detach = function(gl, "glFramebufferRenderbuffer", "iiii")
        detach(_FRAMEBUFFER, _COLOR_ATTACHMENT, _RENDERBUFFER, 0)
        function(gl, "glReadBuffer", "i")(_NONE)

    def use(self, part: tuple[int, int, int, int] | None = None) -> None:
        self._framebuffer.scissor = part  # type: ignore[assignment]
        self._framebuffer.use()
        function(self._gl, "glDrawBuffer", "i")(_NONE)

    def clear(self, part: tuple[int, int, int, int] | None = None) -> None:
        """To the far plane, which is the only depth that anything here clears to."""
        self.use(part)
        function(self._gl, "glClear", "i")(DEPTH)


def multi_draw(array: moderngl.VertexArray, counts: Ints, offsets: Longs) -> None:
    """Draw many ranges of an array's indices in one call. `offsets` are in bytes."""
    draw = function(_use(array), "glMultiDrawElements", "ipipi", may_be_slow=True)
    draw(_TRIANGLES, counts.tobytes(), _UNSIGNED_INT, offsets.tobytes(), len(counts))


def draw_triangle(array: moderngl.VertexArray) -> None:
    function(_use(array), "glDrawArrays", "iii", may_be_slow=True)(_TRIANGLES, 0, 3)


def _use(array: moderngl.VertexArray) -> moderngl.Context:
    function(array.ctx, "glUseProgram", "i")(array.program.glo)
    function(array.ctx, "glBindVertexArray", "i")(array.glo)
    return array.ctx


def blit(source: moderngl.Framebuffer, target: moderngl.Framebuffer, planes: int) -> None:
    """Copy `COLOR` or `DEPTH` from all of `source`, and leave `target` in use.

    moderngl's copy always takes both, and is an error if the target is a window.
    """
    gl, whole = target.ctx, (0, 0, *source.viewport[2:])
    target.use()
    function(gl, "glBindFramebuffer", "ii")(_READ_FRAMEBUFFER, source.glo)
    function(gl, "glReadBuffer", "i")(_COLOR_ATTACHMENT if source.glo else _BACK)
    function(gl, "glBlitFramebuffer", "i" * 10)(*whole, *whole, planes, _NEAREST)
    function(gl, "glBindFramebuffer", "ii")(_READ_FRAMEBUFFER, target.glo)


def write_mipmap(array: moderngl.TextureArray, level: int, pixels: Pixels) -> None:
    """`pixels` are [layer, row, column, rgba]."""
    gl, size = array.ctx, pixels.shape[2::-1]
    array.use(gl.default_texture_unit)
    upload = function(gl, "glTexImage3D", "iiiiiiiiip")
    upload(_TEXTURE_ARRAY, level, _RGBA_8, *size, 0, _RGBA, _UNSIGNED_BYTE, pixels.tobytes())


def flush(gl: moderngl.Context) -> None:
    """Have the driver start on what it has been sent, without waiting for it."""
    function(gl, "glFlush", "")()


def drop_shaders(program: moderngl.Program) -> None:
    """A linked program has no use for them, but the driver keeps all that it parsed until then."""
    gl, shaders = program.ctx, (c_uint * _STAGES)()
    function(gl, "glGetAttachedShaders", "iipp")(program.glo, _STAGES, None, shaders)
    for shader in shaders:
        function(gl, "glDetachShader", "ii")(program.glo, shader)


def release_compiler(gl: moderngl.Context) -> None:
    """The driver starts it again if another shader comes."""
    if "GL_ARB_ES2_compatibility" in gl.extensions:
        function(gl, "glReleaseShaderCompiler", "")()


@cache
def function(
    gl: moderngl.Context, name: str, arguments: str, may_be_slow: bool = False
) -> Callable[..., None]:
    """`arguments` has an i for each integer and a p for each pointer.

    A call that `may_be_slow`, as a draw is when the driver compiles for it, lets other threads run.
    """
    # The loader that moderngl found its own functions with.
    address = gl.mglo._context.load_opengl_function(name)
    return (CFUNCTYPE if may_be_slow else PYFUNCTYPE)(
        None, *(c_int if it == "i" else c_void_p for it in arguments)
    )(address)
