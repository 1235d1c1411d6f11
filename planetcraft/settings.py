"""What `settings.toml` can hold. One table serves both the checks and the settings menu."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from planetcraft import arguments
from planetcraft.keys import DEFAULT_KEYS, Keys

QUALITIES = ("low", "medium", "high")
STYLES = ("natural", "ink")
VIEWS = ("lit", "albedo", "normals", "depth", "wireframe")
VIEW_DISTANCES = range(32, 513)


@dataclass(frozen=True)
class RenderSettings:
    """How the world is drawn."""

    quality: str = "high"
    style: str = "natural"
    view: str = "lit"
    view_distance: int = 128
    fov: float = 70.0
    reduced_motion: bool = False
    weather: bool = True

    def __post_init__(self) -> None:
        for name, allowed in (("quality", QUALITIES), ("style", STYLES), ("view", VIEWS)):
            arguments.one_of(name, getattr(self, name), allowed)


@dataclass(frozen=True)
class Settings:
    quality: str = "auto"
    style: str = RenderSettings.style
    view_distance: int = RenderSettings.view_distance
    fov: float = RenderSettings.fov
    render_scale: float = 1.0
    vsync: bool = True
    frame_cap: int = 0
    texture_pack: str = ""
    mouse_sensitivity: float = 1.0
    invert_mouse: bool = False
    volume: float = 1.0
    day_length: float = 20.0
    interface_scale: float = 1.0
    reduced_motion: bool = False
    weather: bool = True
    name: str = ""
    keys: Keys = field(default_factory=lambda: DEFAULT_KEYS)

    def for_rendering(self, suited_quality: str, view: str = "lit") -> RenderSettings:
        quality = suited_quality if self.quality == "auto" else self.quality
        return RenderSettings(
            quality,
            self.style,
            view,
            self.view_distance,
            float(self.fov),
            self.reduced_motion,
            self.weather,
        )


class Option(NamedTuple):
    """The file may hold any number between the least and the greatest of `steps`."""

    title: str
    steps: tuple[Any, ...]  # what the menu offers; none for free text
    shown: str = "{}"
    zero: str = ""  # what the menu calls a value that means there is none

    def describe(self, value: Any) -> str:
        if isinstance(value, bool):
            return "On" if value else "Off"
        if isinstance(value, str) and self.steps:
            return value.capitalize()
        return self.zero if self.zero and not value else self.shown.format(value)

    def allowed(self) -> str:
        if not self.steps:
            return "text in quotes"
        if isinstance(first := self.steps[0], bool):
            return "true or false"
        if isinstance(first, str):
            return "one of " + ", ".join(f'"{step}"' for step in self.steps)
        kind = "a whole number" if isinstance(first, int) else "a number"
        return f"{kind} from {min(self.steps):g} to {max(self.steps):g}"

    def accepted(self, value: Any) -> Any:
        """The value in its usual form, or None if it is not allowed."""
        kind = type(self.steps[0]) if self.steps else str
        if kind is str and self.steps:
            value = isinstance(value, str) and value.strip().lower()
            return value if value in self.steps else None
        if kind in (str, bool):
            return value if type(value) is kind else None
        in_range = type(value) in (int, float) and min(self.steps) <= value <= max(self.steps)
        return kind(value) if in_range and kind(value) == value else None


def _hundredths(first: int, last: int, step: int) -> tuple[float, ...]:
    return tuple(number / 100 for number in range(first, last + 1, step))


_SWITCH = (False, True)
OPTIONS = {
    "quality": Option("Quality", ("auto", *QUALITIES)),
    "style": Option("Style", STYLES),
    "view_distance": Option("View distance", tuple(VIEW_DISTANCES[::16]), "{} blocks"),
    "fov": Option("Field of view", _hundredths(3000, 11000, 500), "{:g}°"),
    "render_scale": Option("Render scale", _hundredths(25, 200, 5), "{:.0%}"),
    "vsync": Option("Vsync", _SWITCH),
    "frame_cap": Option(
        "Frame cap", (30, 60, 75, 90, 120, 144, 165, 240, 500, 0), "{} fps", "None"
    ),
    "texture_pack": Option("Texture pack", (), zero="None"),
    "mouse_sensitivity": Option("Mouse sensitivity", _hundredths(10, 400, 10), "{:.0%}"),
    "invert_mouse": Option("Invert mouse", _SWITCH),
    "volume": Option("Volume", _hundredths(0, 100, 5), "{:.0%}", "Off"),
    "day_length": Option(
        "Day length", (1.0, 2, 5, 10, 20, 30, 60, 120, 360, 1440, 0), "{:g} min", "Time stands"
    ),
    "weather": Option("Weather", _SWITCH),
    "interface_scale": Option("Interface scale", _hundredths(50, 200, 10), "{:.0%}"),
    "reduced_motion": Option("Reduced motion", _SWITCH),
    "name": Option("Your name", (), zero="None"),
}
