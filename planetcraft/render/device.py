"""What kind of graphics device this is. Nothing else looks at the name that its driver gives."""

from typing import NamedTuple

from planetcraft.render.gl.context import Context

_SOFTWARE_NAMES = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class DeviceProfile(NamedTuple):
    """Each switch is a shortcut in `software/`. They all give the picture that a GPU gives."""

    quality: str  # the one that suits it
    culls_occluded: bool = False  # on a GPU, waiting for depths costs more than the triangles
    fuses_lighting: bool = False
    relays_uniforms: bool = False
    throttles_draws: bool = False

    @property
    def takes_shortcuts(self) -> bool:
        return any(self[1:])


GPU = DeviceProfile("high")
SOFTWARE = DeviceProfile("low", True, True, True, True)


def profile_named(device: str) -> DeviceProfile:
    device = device.lower()
    if any(name in device for name in _SOFTWARE_NAMES):
        return SOFTWARE._replace(relays_uniforms="llvmpipe" in device)
    return GPU._replace(quality="medium") if "intel" in device and "arc" not in device else GPU


def profile_of(gl: Context) -> DeviceProfile:
    return profile_named(gl.info["GL_RENDERER"])
