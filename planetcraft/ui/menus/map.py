"""The map. It fills in piece by piece, and in creative a click on it travels."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import lru_cache, partial

from PIL import Image, ImageDraw

from planetcraft.game.pose import Pose
from planetcraft.planet.lattice import Lattice, is_round
from planetcraft.planet.places import describe_place, describe_way, heading_from_forward
from planetcraft.planet.projection import Projection, whole_planet
from planetcraft.planet.vectors import Vector
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.compass import pin
from planetcraft.ui.glyphs import glyph
from planetcraft.ui.markers import Mark
from planetcraft.ui.menus.base import MARGIN, WAYS, Box, Handlers, Input, Menu, Point, Widget
from planetcraft.ui.menus.visuals import Background, Text
from planetcraft.ui.style import FAINT, NIGHT, SUNKEN, TEXT, label

Pieces = dict[tuple[int, int], Future[Image.Image]]
_AREA = Box(MARGIN, 58, 792, 396)
_CURSOR_STEP, _SNAP = 12, 10
# Metres across the map, from the closest view. A planet's farthest is the whole of it.
_WIDTHS = tuple(256 * 2**zoom for zoom in range(17))
_FLAT_ZOOMS = 7


class MapMenu(Menu):
    title, toggle = "Map", "map"

    def __init__(
        self,
        lattice: Lattice,
        player: Pose,
        places: Mapping[str, Pose],
        paint: Callable[[Projection], Pieces],
        go: Callable[[Vector | Pose], object] | None,
        marks: Callable[[], list[Mark]] = list,
    ) -> None:
        super().__init__()
        self._lattice, self._player, self._places = lattice, player, places
        self._paint, self._go, self._marks = paint, go, marks
        self._zooms = _FLAT_ZOOMS
        if is_round(lattice):
            self._zooms = 1 + sum(width < 1.5 * lattice.radius for width in _WIDTHS)
        self._zoom, self._middle = self._zooms - 1 if is_round(lattice) else 2, player.ground
        self._drawn: Projection | None = None
        self._pieces: Pieces = {}
        self._cursor: Point | None = None  # from 0 to 1 across the map

    def widgets(self) -> list[Widget]:
        ground, named = self._aim()
        on: Handlers = {way: partial(self._nudge, way) for way in WAYS}
        on["accept"] = partial(self._travel, self._places.get(named, ground))
        place = f"{named}   {describe_place(self._lattice, ground)}"
        hint = "The wheel, + and - zoom.   Arrows move the cursor."
        if self._go:
            hint = f"Click or Enter travels.   {hint}"
        elif self._cursor:
            place += f"   ·   {describe_way(self._lattice, self._player.ground, ground)}"
        return [
            Widget(_AREA, Background(SUNKEN, 0), "map", on),
            Widget(Box(200, 24, 616, 24), Text(place, 18, TEXT, "r")),
            Widget(Box(MARGIN, 461, 792, 22), Text(hint, 15, FAINT)),
        ]

    def panels(self, screen: Size) -> list[Panel]:
        projection, (left, top) = self._projection(), self.pixel(_AREA[:2])
        if projection != self._drawn:
            self._cancel()
            self._drawn, self._pieces = projection, self._paint(projection)
        panels = super().panels(screen)
        for (x, y), job in self._pieces.items():
            if job.done():
                panels.append(Panel(job.result(), left + x, top + y))

        def mark(picture: Image.Image, at: Point, lower: float = 0) -> None:
            x = min(max(at[0] - picture.width / 2, -8), projection.size[0] - picture.width + 8)
            panels.append(
                Panel(picture, round(left + x), round(top + at[1] + lower - picture.height / 2))
            )

        for name, pose in self._places.items():
            if at := projection.pixel_of(pose.ground):
                mark(pin(self.unit), at)
                mark(label(((name,),), 0.75 * self.unit), at, -20 * self.unit)
        for landmark in self._marks():
            if at := projection.pixel_of(landmark.ground):
                mark(glyph(landmark.glyph, round(18 * self.unit), tint=landmark.color), at)
                mark(
                    label(((landmark.title,),), 0.75 * self.unit, 17, landmark.color or TEXT),
                    at,
                    24 * self.unit,
                )
        if at := projection.pixel_of(self._player.ground):
            heading = heading_from_forward(self._lattice, self._player.ground, self._player.forward)
            mark(_arrow(heading, self.unit), at)
        if self._cursor:
            mark(_ring(self.unit), self._cursor_pixel())
        return panels

    def point(self, pixel: Point) -> None:
        super().point(pixel)
        x, y = _AREA.share(self.pointer)
        self._cursor = (x, y) if 0 <= x < 1 and 0 <= y < 1 else None

    def obey(self, given: Input) -> None:
        if given.text in ("+", "=") or given.command == "next":
            self.scroll(-1)
        elif given.text == "-" or given.command == "previous":
            self.scroll(1)
        else:
            super().obey(given)

    def scroll(self, rows: int) -> None:
        """Zoom, keeping the same ground under the cursor."""
        zoom = min(max(self._zoom + rows, 0), self._zooms - 1)
        if zoom == self._zoom:
            return
        self._middle, self._zoom = self._aim()[0], zoom
        if self._cursor:
            projection, (x, y) = self._projection(), self._cursor_pixel()
            self._middle = projection.ground_at(projection.size[0] - x, projection.size[1] - y)

    def close(self) -> None:
        self._cancel()
        super().close()

    def _projection(self) -> Projection:
        size = max(round(_AREA.width * self.unit), 2), max(round(_AREA.height * self.unit), 1)
        if is_round(self._lattice) and self._zoom == self._zooms - 1:
            return whole_planet(self._lattice, size)
        return Projection(self._lattice, size, _WIDTHS[self._zoom] / size[0], self._middle)

    def _cursor_pixel(self) -> Point:
        projection = self._projection()
        if self._cursor:
            return self._cursor[0] * projection.size[0], self._cursor[1] * projection.size[1]
        middle = projection.size[0] / 2, projection.size[1] / 2
        return projection.pixel_of(self._player.ground) or middle

    def _aim(self) -> tuple[Vector, str]:
        """The ground under the cursor, and the waypoint there if there is one."""
        projection, cursor = self._projection(), self._cursor_pixel()
        for name, pose in self._places.items() if self._cursor else ():
            if (at := projection.pixel_of(pose.ground)) and math.dist(
                at, cursor
            ) < _SNAP * self.unit:
                return pose.ground, name
        return projection.ground_at(*cursor), ""

    def _nudge(self, way: str) -> None:
        projection, cursor = self._projection(), self._cursor_pixel()
        x, y = (
            at + step * _CURSOR_STEP * self.unit for at, step in zip(cursor, WAYS[way], strict=True)
        )
        across, down = x / projection.size[0], y / projection.size[1]
        if projection.middle and not (0 <= across <= 1 and 0 <= down <= 1):
            self._middle, across, down = projection.ground_at(x, y), 0.5, 0.5
        self._cursor = across % 1, min(max(down, 0), 1)

    def _travel(self, goal: Vector | Pose) -> None:
        if self._go:
            self._go(goal)
            self.close()

    def _cancel(self) -> None:
        for job in self._pieces.values():
            job.cancel()


@lru_cache(maxsize=2)
def _arrow(heading: float, unit: float) -> Image.Image:
    picture = Image.new("RGBA", (128, 128))
    outline = (64, 8), (104, 110), (64, 86), (24, 110)
    ImageDraw.Draw(picture).polygon(outline, TEXT, NIGHT, 8)
    side = max(round(26 * unit), 1)
    turned = picture.rotate(-heading, Image.Resampling.BICUBIC)
    return turned.resize((side, side), Image.Resampling.LANCZOS)


@lru_cache(maxsize=2)
def _ring(unit: float) -> Image.Image:
    picture = Image.new("RGBA", (128, 128))
    for inset, color, width in ((2, NIGHT, 26), (9, TEXT, 12)):
        ImageDraw.Draw(picture).ellipse(
            (inset, inset, 127 - inset, 127 - inset), None, color, width
        )
    return picture.resize((max(round(20 * unit), 1),) * 2, Image.Resampling.LANCZOS)
