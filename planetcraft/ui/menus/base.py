"""Menus as lists of widgets, and how the mouse, the keyboard and a gamepad move among them."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PIL import Image

from planetcraft.errors import PlanetcraftError
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import Background, Button, Text, Visual, painted
from planetcraft.ui.style import ALARM, FAINT, TEXT, TRACK, Color, unit_for

Point = tuple[float, float]
Handlers = dict[str, Callable[[], object]]
MARGIN, BUTTON_HEIGHT = 24, 40
WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_VEIL = Image.new("RGBA", (1, 1), (6, 8, 16, 110))


class Input(NamedTuple):
    """A press, as a menu understands it."""

    command: str  # such as "accept", "back", "up", "click" or "type"
    text: str = ""
    key: str = ""  # its name in the settings
    action: str = ""  # what it does in play
    shift: bool = False
    control: bool = False
    double: bool = False  # the second click of two


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def share(self, point: Point) -> Point:
        return (point[0] - self.x) / self.width, (point[1] - self.y) / self.height


class Widget(NamedTuple):
    box: Box
    visual: Visual
    name: str = ""  # only a widget with a name can have the focus
    on: Handlers = {}  # noqa: RUF012 (by command; a click is "accept" unless it is listed)
    drag: Callable[[Point], object] | None = None  # is given the pointer, from 0 to 1 across it
    line: TextField | None = None


def button(box: Box, text: str, press: Callable[[], object], color: Color = TEXT) -> Widget:
    return Widget(box, Button(text, color), text, {"accept": press})


def scroll_bar(box: Box, first: int, shown: int, count: int) -> list[Widget]:
    top, height = box.y + box.height * first / max(count, 1), box.height * shown / max(count, 1)
    return [Widget(Box(box.x, top, box.width, height), Background(TRACK, 2))] * (count > shown)


class Menu:
    """A sheet in the middle of the screen. Lengths are in units from its top left corner."""

    size: tuple[float, float] = (840, 490)
    title = ""
    toggle = ""
    """The action that opens it, and closes it again."""
    hides_world = True

    def __init__(self) -> None:
        self.stack: list[Menu] = []
        self.focus, self.problem = "", ""
        self.unit, self._corner = 1.0, (0.0, 0.0)
        self.pointer: Point = (-1.0, -1.0)
        self._dragged = ""
        self._shown: list[Widget] = []  # in the last frame

    @property
    def wants_any_key(self) -> bool:
        return False

    def widgets(self) -> list[Widget]:
        raise NotImplementedError

    def open_on(self, stack: list["Menu"]) -> None:
        self.stack = stack
        stack.append(self)

    def close(self) -> None:
        if self in self.stack:
            self.stack.remove(self)

    def focus_on(self, name: str) -> None:
        self.focus = name

    def scroll(self, rows: int) -> None:
        """The wheel has turned."""

    def footer(self, *buttons: tuple[str, Callable[[], object]], hint: str = "") -> list[Widget]:
        """Buttons at the bottom right, and beside them the last problem or else a hint."""
        left, top = self.size[0] - MARGIN + 8 - 138 * len(buttons), self.size[1] - 60
        words = Text(self.problem or hint, 15, ALARM if self.problem else FAINT)
        return [Widget(Box(MARGIN, top, left - MARGIN - 12, 57), words)] + [
            button(Box(left + 138 * index, top, 130, BUTTON_HEIGHT), *each)
            for index, each in enumerate(buttons)
        ]

    def fit(self, screen: Size, scale: float) -> None:
        # A sheet that grew under a drag of its own scale would slip away from the pointer.
        if self._dragged:
            return
        room = (pixels / (units + 8) for pixels, units in zip(screen, self.size, strict=True))
        self.unit = min(unit_for(screen, scale), *room)
        x, y = ((whole - self.unit * own) / 2 for whole, own in zip(screen, self.size, strict=True))
        self._corner = x, y

    def panel(self, box: Box, visual: Visual, focused: bool = False) -> Panel:
        size = max(round(box.width * self.unit), 1), max(round(box.height * self.unit), 1)
        return Panel(painted(visual, size, self.unit, focused), *self.pixel((box.x, box.y)))

    def pixel(self, point: Point) -> tuple[int, int]:
        x, y = (
            round(at + units * self.unit) for at, units in zip(self._corner, point, strict=True)
        )
        return x, y

    def panels(self, screen: Size) -> list[Panel]:
        widgets = self._shown = self.widgets()
        focused = self._focused(widgets)
        return [
            Panel(_VEIL, 0, 0, screen),
            self.panel(Box(0, 0, *self.size), Background()),
            self.panel(Box(MARGIN, 16, self.size[0] - 2 * MARGIN, 36), Text(self.title, 26)),
            *(self.panel(it.box, it.visual, it is focused) for it in widgets),
        ]

    def release(self) -> None:
        self._dragged = ""

    def point(self, pixel: Point) -> None:
        """The pointer has moved, or its button is about to be used."""
        self.pointer = (
            (pixel[0] - self._corner[0]) / self.unit,
            (pixel[1] - self._corner[1]) / self.unit,
        )
        widgets = self.widgets()
        focused, under = self._focused(widgets), self._under_pointer(widgets)
        if focused and focused.drag and focused.name == self._dragged:
            with self._showing_problems():
                focused.drag(focused.box.share(self.pointer))
        # A stray mouse must not take the caret from someone who is typing.
        elif under and not under.line and not (focused and focused.line):
            self.focus = under.name

    def handle(self, given: Input) -> None:
        if given.command or given.action:
            self.problem = ""
        with self._showing_problems():
            self.obey(given)

    def obey(self, given: Input) -> None:
        widgets, command = self.widgets(), given.command
        widget = self._under_pointer(widgets) if command == "click" else self._focused(widgets)
        if command == "back" or (self.toggle and given.action == self.toggle):
            self.close()
        elif widget is None:
            return
        elif command == "click":
            self.focus = self._dragged = widget.name
            if widget.drag:
                widget.drag(widget.box.share(self.pointer))
            elif not widget.line:
                widget.on.get("click", widget.on["accept"])()
        elif command in widget.on:
            widget.on[command]()
        elif not (widget.line and widget.line.edit(command, given.text)):
            self._move_focus(widget, [it for it in widgets if it.name], command)

    def _move_focus(self, start: Widget, widgets: list[Widget], command: str) -> None:
        if command in ("next", "previous"):
            index = [it.name for it in widgets].index(start.name) + (1 if command == "next" else -1)
            found = widgets[index % len(widgets)]
        elif command in WAYS:
            found = min([start, *widgets], key=lambda it: _effort(start.box, it.box, WAYS[command]))
        else:
            return
        self.focus = found.name
        if "reach" in found.on:
            found.on["reach"]()

    def _focused(self, widgets: list[Widget]) -> Widget | None:
        named = [it for it in widgets if it.name]
        return next((it for it in named if it.name == self.focus), named[0] if named else None)

    def _under_pointer(self, widgets: list[Widget]) -> Widget | None:
        named = (it for it in widgets if it.name)
        return next(
            (it for it in named if all(0 <= s < 1 for s in it.box.share(self.pointer))), None
        )

    @contextmanager
    def _showing_problems(self) -> Iterator[None]:
        try:
            yield
        except PlanetcraftError as error:
            self.problem = sentence(str(error))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _effort(start: Box, goal: Box, way: tuple[int, int]) -> float:
    """Infinite unless the goal lies that way. Going aside costs more than going ahead."""
    axis, other = (0, 1) if way[0] else (1, 0)
    first, second = (start, goal) if sum(way) > 0 else (goal, start)
    ahead = second[axis] - first[axis] - first[axis + 2]
    aside = max(
        goal[other] - start[other] - start[other + 2],
        start[other] - goal[other] - goal[other + 2],
        0,
    )
    return ahead + 3 * aside + abs(goal[other] - start[other]) / 100 if ahead >= 0 else math.inf
