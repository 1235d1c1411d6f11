"""Savings of memory that need OpenGL calls which moderngl does not wrap."""

from ctypes import CFUNCTYPE, Array, c_int, c_uint, c_void_p

import moderngl

_TEXTURE_2D, _UNSIGNED_SHORT, _DEPTH, _DEPTH_16 = 0x0DE1, 0x1403, 0x1902, 0x81A5
_STAGES = 2


def short_depth_texture(gl: moderngl.Context, side: int) -> moderngl.Texture:
    """A square of 16 bits to a texel, where moderngl's own take 32."""
    texture = gl.depth_texture((side, side))
    texture.use(gl.default_texture_unit)
    _call(
        gl, "glTexImage2D", _TEXTURE_2D, 0, _DEPTH_16, side, side, 0, _DEPTH, _UNSIGNED_SHORT, None
    )
    return texture


def drop_shaders(program: moderngl.Program) -> None:
    """A linked program has no use for them, but the driver keeps all that it parsed until then."""
    shaders = (c_uint * _STAGES)()
    _call(program.ctx, "glGetAttachedShaders", program.glo, _STAGES, None, shaders)
    for shader in shaders:
        _call(program.ctx, "glDetachShader", program.glo, shader)


def release_compiler(gl: moderngl.Context) -> None:
    """The driver starts it again if another shader comes."""
    if "GL_ARB_ES2_compatibility" in gl.extensions:
        _call(gl, "glReleaseShaderCompiler")


def _call(gl: moderngl.Context, name: str, *arguments: int | Array[c_uint] | None) -> None:
    # The loader that moderngl found its own functions with.
    address = gl.mglo._context.load_opengl_function(name)
    kinds = (c_int if isinstance(argument, int) else c_void_p for argument in arguments)
    CFUNCTYPE(None, *kinds)(address)(*arguments)
