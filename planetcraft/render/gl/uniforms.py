"""The uniform block and the constants that every shader is given, defined once for both sides."""

from collections.abc import Sequence
from struct import Struct
from typing import Any, NamedTuple

import moderngl
from pyglm import glm

from planetcraft.content import sides
from planetcraft.meshing import layout
from planetcraft.planet import lattice
from planetcraft.planet.terrain.dryness import DRY_SHIFT, LUSH_SHIFT
from planetcraft.settings import VIEWS

MOTION_PERIOD = 256.0
NOISE_PERIOD = 256
CLOUD_OCTAVES, CYCLONES = 18, 12
RAIN_REACH, DROPS_A_COLUMN = 13.0, 12
# The first ring's angle from the pole, and from each ring to the next, in radians.
AURORA_RING, AURORA_SPACING, AURORA_PIECES = 0.3, 0.065, 1200
MAX_LIGHTS = 4
AIR_TOP = 5.0  # in scale heights
MOONRISE = -0.1  # the sun's height when moonlight takes over
MOVING_SHADOW_ZOOM = 3.0  # how much less the map of moving things covers than the others
CUTOUT_ALPHA = 0.4
SUN_RADIUS, MOON_RADIUS = 0.042, 0.05
PAGE_QUADS = 128
TABLE_WIDTH = 256  # in texels, of the tables of pages and of placements
ATLAS_CELL, ATLAS_COLUMNS = 64, 64  # of the far tiles' pictures

_FIELDS = (
    # The camera.
    "mat4 projection; vec3 gaze; float near; vec3 screen_right; float split; vec3 screen_up",
    "float near_slope; vec3 up; float scale; vec2 pixel; float pixel_angle; float occlusion",
    # The lattice.
    "vec3 anchor; float size; vec3 anchor_up; float curvature",
    "float radius; float growth; float sea_thickness; float drying_tiles",
    # Waves and wind.
    "float seconds; vec3 phase; float motion_scale; float mirror_reach",
    # The air.
    "vec3 eye_outward; float altitude; float air_curvature; float air_height; float air_depth",
    "float in_space; float horizon_rise; float air_top_rise; float grazing_share",
    "float haze_height; float haze_slant; float haze_depth; float outdoors",
    # The sky, and the palettes of night, twilight and noon.
    "vec3 sun; vec3 sunward; vec3 sun_color; mat3 heavens; mat3 nebula_turn",
    "vec3 moon; float moon_glow; float painted_moon; float nebula_glow",
    "vec3 zenith[3]; vec3 horizon[3]; vec3 glow[3]; vec3 direct[3]; vec3 ambient[3]",
    # Clouds.
    "vec3 cloud_right; float cloud_base; vec3 cloud_ahead; float cloud_top; vec3 cloud_up",
    "float cloud_sight; vec3 cloud_offset; float cloud_veil; float cloud_sheet",
    "mat3 front_axes; vec3 front_origin; float overcast; vec2 clouding; vec2 falling",
    # Shadows and lights.
    "mat4x3 old_shadow; mat4x3 new_shadow; float shadow_blend; float shadow_strength",
    "float shadow_texel; vec2 eye_light",
    f"vec4 light_places[{MAX_LIGHTS}]; vec4 light_colors[{MAX_LIGHTS}]",
)
# The columns and rows of each type.
_SHAPES = {"float": (1, 1), "mat3": (3, 3), "mat4x3": (4, 3), "mat4": (4, 4)} | {
    f"vec{rows}": (1, rows) for rows in (2, 3, 4)
}


class _Field(NamedTuple):
    declaration: str
    offset: int  # in bytes
    format: Struct


def _lay_out() -> dict[str, _Field]:
    """By the rules of std140, in which a vec3 and each part of an array or matrix starts a vec4."""
    fields, end = {}, 0
    for declaration in "; ".join(_FIELDS).split("; "):
        kind, name, *count = declaration.replace("[", " ").rstrip("]").split()
        columns, rows = _SHAPES[kind]
        columns *= int(count[0]) if count else 1
        start = end + -end % (rows if rows < 3 and columns == 1 else 4)
        format = Struct(f"{rows}f" if columns == 1 else f"{rows}f{4 * (4 - rows)}x" * columns)
        fields[name], end = _Field(declaration, 4 * start, format), start + format.size // 4
    return fields


FIELDS = _lay_out()


def prelude() -> str:
    constants: dict[str, Any] = {f"VIEW_{name.upper()}": index for index, name in enumerate(VIEWS)}
    for names in (vars(sides), vars(lattice), vars(layout), globals()):
        constants |= {name: value for name, value in names.items() if name.isupper()}
    lines = [f"const vec3 DRY_SHIFT = vec3{DRY_SHIFT}, LUSH_SHIFT = vec3{LUSH_SHIFT};"]
    for name, value in constants.items():
        if isinstance(value, layout.Field):
            lines.append(f"#define {name}(word) ((word) >> {value.shift} & {2**value.bits - 1}u)")
        elif isinstance(value, int | float):
            lines.append(f"#define {name} ({value!r})")
    return "\n".join([*lines, "layout(std140) uniform Frame {", ";\n".join(_FIELDS), ";} frame;"])


class FrameUniforms:
    """Each pass sets the fields that are its own. Matrices go column by column."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._values = bytearray(max(it.offset + it.format.size for it in FIELDS.values()))
        self._buffer = gl.buffer(self._values, dynamic=True)

    def set(self, **values: float | Sequence[float] | glm.mat4x4) -> None:
        """A mat4x3 is laid out as a mat4 is, so one of those will do for it."""
        for name, value in values.items():
            _, offset, format = FIELDS[name]
            if isinstance(value, float | int):
                format.pack_into(self._values, offset, value)
            elif isinstance(value, glm.mat4x4):
                self._values[offset : offset + format.size] = value.to_bytes()
            else:
                format.pack_into(self._values, offset, *value)

    def upload(self) -> None:
        # A new store, so that the driver need not wait for the last frame to finish with the old.
        self._buffer.orphan()
        self._buffer.write(self._values)
        self._buffer.bind_to_uniform_block(0)
