"""The uniform block and the constants that every shader is given, defined once for both sides."""

from typing import Any

import moderngl
import numpy as np

from planetcraft.meshing import layout
from planetcraft.planet import lattice, seams
from planetcraft.settings import VIEWS

MOTION_PERIOD = 256.0
NOISE_PERIOD = 256
CLOUD_OCTAVES = 16
MAX_LIGHTS = 4
AIR_TOP = 5.0  # in scale heights
MOONRISE = -0.1  # the sun's height when moonlight takes over
CUTOUT_ALPHA = 0.4

_FIELDS = (
    # The camera.
    "mat4 projection; vec3 gaze; float near; vec3 screen_right; float split; vec3 screen_up",
    "float near_slope; vec3 up; float scale; vec2 pixel; float pixel_angle; float occlusion",
    # The lattice.
    "vec3 anchor; float size; vec3 anchor_up; float curvature",
    "float radius; float growth; float sea_thickness",
    # Waves and wind.
    "float seconds; vec3 phase; float motion_scale",
    # The air.
    "vec3 eye_outward; float altitude; float air_curvature; float air_height; float air_depth",
    "float in_space; float horizon_rise; float air_top_rise; float grazing_share",
    "float haze_height; float haze_slant; float fog_density; float outdoors",
    # The sky, and the palettes of night, twilight and noon.
    "vec3 sun; vec3 sunward; mat4 heavens; mat4 nebula_turn",
    "vec4 zenith[3]; vec4 horizon[3]; vec4 glow[3]; vec4 direct[3]; vec4 ambient[3]",
    # Clouds.
    "vec3 cloud_right; float cloud_base; vec3 cloud_ahead; float cloud_top; vec3 cloud_up",
    "float cloud_sight; vec3 cloud_offset",
    # Shadows and lights.
    "mat4 old_shadow; mat4 new_shadow; float shadow_blend; float shadow_strength",
    "float shadow_texel; float light_count; vec2 eye_light",
    f"vec4 light_places[{MAX_LIGHTS}]; vec4 light_colors[{MAX_LIGHTS}]",
)
# The floats that each type takes, and the boundary that it starts on, by the rules of std140.
_PACKING = {"float": (1, 1), "vec2": (2, 2), "vec3": (3, 4), "vec4": (4, 4), "mat4": (16, 4)}


def _slices() -> dict[str, slice]:
    slices, end = {}, 0
    for field in "; ".join(_FIELDS).split("; "):
        kind, name, *count = field.replace("[", " ").rstrip("]").split()
        floats, boundary = _PACKING[kind]
        start = end + -end % boundary
        end = start + floats * int(count[0] if count else 1)
        slices[name] = slice(start, end)
    return slices


def prelude() -> str:
    constants: dict[str, Any] = {f"VIEW_{name.upper()}": index for index, name in enumerate(VIEWS)}
    for names in (vars(seams), vars(lattice), vars(layout), globals()):
        constants |= {name: value for name, value in names.items() if name.isupper()}
    lines = []
    for name, value in constants.items():
        if isinstance(value, layout.Field):
            lines.append(f"#define {name}(word) ((word) >> {value.shift} & {2**value.bits - 1}u)")
        elif isinstance(value, int | float):
            lines.append(f"#define {name} ({value!r})")
    return "\n".join([*lines, "layout(std140) uniform Frame {", ";\n".join(_FIELDS), ";} frame;"])


class Frame:
    """Each pass sets the fields that are its own. Matrices go column by column."""

    def __init__(self, gl: moderngl.Context) -> None:
        self.slices = _slices()
        self._values = np.zeros(max(part.stop for part in self.slices.values()), np.float32)
        self._buffer = gl.buffer(self._values, dynamic=True)

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            self._values[self.slices[name]] = value

    def upload(self) -> None:
        self._buffer.write(self._values)
        self._buffer.bind_to_uniform_block(0)
