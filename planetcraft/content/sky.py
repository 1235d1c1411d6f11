"""The palettes of `assets/sky.toml`."""

from functools import cache

from planetcraft.content.files import ASSETS, Entry, read_toml

Color = tuple[float, float, float]


class Palette(Entry):
    zenith: Color
    horizon: Color
    glow: Color
    direct: Color
    ambient: Color


class Palettes(Entry):
    night: Palette
    dawn: Palette
    noon: Palette
    dusk: Palette


@cache
def builtin_palettes() -> Palettes:
    return read_toml(ASSETS / "sky.toml", Palettes)
