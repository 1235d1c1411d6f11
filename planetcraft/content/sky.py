"""The palettes of `assets/sky.toml`."""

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


def read_palettes(folder: Traversable) -> Palettes:
    return read_toml(folder / "sky.toml", Palettes)
