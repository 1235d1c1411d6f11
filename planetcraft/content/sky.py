"""The palettes of `assets/sky.toml` and `assets/sky_airless.toml`."""

from importlib.resources.abc import Traversable

from planetcraft.content.files import Entry, read_toml

Color = tuple[float, float, float]


class Palette(Entry, frozen=True):
    zenith: Color
    horizon: Color
    glow: Color
    direct: Color
    ambient: Color


class Palettes(Entry, frozen=True):
    night: Palette
    dawn: Palette
    noon: Palette
    dusk: Palette


def read_palettes(folder: Traversable, name: str) -> Palettes:
    return read_toml(folder / f"{name}.toml", Palettes)
