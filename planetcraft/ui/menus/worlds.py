"""The list of saved worlds, and the form for a new one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from planetcraft.content.recipe import fixed_name, recipe_names
from planetcraft.content.registry import Registry
from planetcraft.game.constants import DIFFICULTIES, MODES, Mode
from planetcraft.limits import DEFAULT_SIZE, SIZES
from planetcraft.storage import world_list
from planetcraft.storage.real_planets import with_heightmap
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.world_list import Listing, WorldRequest
from planetcraft.ui.menus.base import (
    MARGIN,
    Box,
    Handlers,
    Menu,
    Widget,
    button,
    scroll_bar,
    sentence,
)
from planetcraft.ui.menus.dialogs import Naming, Question
from planetcraft.ui.menus.settings import slider
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import Card, Choice, Text, Thumbnail
from planetcraft.ui.style import ALARM, FAINT

_ROWS, _ROW = 5, 71
_SIDE, _SIDE_WIDTH = 516, 300
_WALKING_SPEED = 4.3
_OCEANS = tuple(step / 20 for step in range(-1, 20))  # the first leaves it to the image
_TERRAIN_TITLES = {
    "default": "Seas, cliffs, towns and caves",
    "level": "A level plain, for building",
    "barren": "Dust and rock, like a moon",
    "v1": "Gentle hills (the first terrain)",
}
_MODE_TITLES = {
    "creative": "Creative: fly, and build with everything",
    "survival": "Survival: begin with empty hands",
}
_DIFFICULTY_TITLES = {it: it.capitalize() for it in DIFFICULTIES} | {
    "peaceful": "Peaceful: no monsters, no hunger"
}
_LEFT_EDGES = {"180° west, or as the file says": None, "0°: the map runs from 0 to 360": 0.0}


class WorldList(Menu):
    title = "Worlds"

    def __init__(
        self,
        registry: Registry,
        play: Callable[[WorldRequest], object],
        playing: Path | None = None,
        rename_playing: Callable[[str], object] | None = None,
        damaged: Path | None = None,
        join: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        self._play, self._playing, self._rename_playing = play, playing, rename_playing
        self._registry, self._join = registry, join
        self._damaged, self._first, self._chosen = damaged, 0, 0
        self._refresh(damaged or playing)

    def widgets(self) -> list[Widget]:
        shown = range(self._first, min(self._first + _ROWS, len(self._worlds)))
        leave = "Back" if self._playing or self in self.stack[1:] else "Quit"
        return [
            *map(self._row, shown),
            *scroll_bar(Box(499, 64, 4, _ROWS * _ROW - 6), self._first, _ROWS, len(self._worlds)),
            *(self._details(self._worlds[self._chosen]) if self._worlds else ()),
            *self.footer(
                *([("Join a friend", self._join)] if self._join else ()),
                ("New world", lambda: NewWorld(self._registry, self._play).open_on(self.stack)),
                (leave, self.close),
            ),
        ]

    def scroll(self, rows: int) -> None:
        self._first = max(min(self._first + rows, len(self._worlds) - _ROWS), 0)

    def _row(self, index: int) -> Widget:
        world, choose = self._worlds[index], partial(self._choose, index)
        detail = "Cannot be opened" if world.problem else f"{world.played:%d %b %Y, %H:%M}"
        detail = "Playing now" if world.path == self._playing else detail
        detail = f"{world.metadata.mode.capitalize()}   ·   {detail}" if world.metadata else detail
        color = ALARM if world.problem else FAINT
        on: Handlers = {
            "accept": partial(self._open, world),
            "click": choose,
            "reach": choose,
            "right": partial(self.focus_on, "Play"),
            "up": partial(self._choose, max(index - 1, 0)),
        }
        is_last = index + 1 == len(self._worlds)
        on["down"] = (
            partial(self.focus_on, "New world") if is_last else partial(self._choose, index + 1)
        )
        visual = Card(world.thumbnail, world.title, detail, color, index == self._chosen)
        return Widget(
            Box(MARGIN, 64 + _ROW * (index - self._first), 470, 65), visual, str(index), on
        )

    def _details(self, world: Listing) -> list[Widget]:
        def box(top: float, height: float, left: float = 0, width: float = _SIDE_WIDTH) -> Box:
            return Box(_SIDE + left, top, width, height)

        about = (
            world.metadata.describe()
            if world.metadata
            else world.problem.replace(str(world.path), "it")
        )
        first = button(box(327, 40), "Play", partial(self._open, world))
        if world.problem or world.path == self._damaged:
            first = button(box(327, 40), "Recover as a copy", partial(self._recover, world))
        back = {"left": partial(self._choose, self._chosen)}
        rename = button(box(373, 40, 0, 147), "Rename", partial(self._ask_name, world))
        return [
            Widget(box(64, 169), Thumbnail(world.thumbnail)),
            Widget(box(242, 80), Text(sentence(about), 16, ALARM if world.problem else FAINT)),
            first._replace(name="Play", on={**first.on, **back}),
            rename._replace(on={**rename.on, **back}),
            button(box(373, 40, 153, 147), "Delete", partial(self._ask_to_delete, world), ALARM),
        ]

    def _choose(self, index: int) -> None:
        self._chosen, self.focus = index, str(index)
        self._first = min(max(self._first, index - _ROWS + 1), index)

    def _refresh(self, chosen: Path | None = None) -> None:
        self._worlds, self._first = world_list.list_worlds(), 0
        self._choose(next((n for n, it in enumerate(self._worlds) if it.path == chosen), 0))

    def _open(self, world: Listing) -> None:
        if world.path == self._playing:
            self.stack.clear()
        else:
            self._play(WorldRequest(world.path))

    def _ask_name(self, world: Listing) -> None:
        def rename(text: str) -> None:
            if self._rename_playing and world.path == self._playing:
                self._rename_playing(world_list.checked_title(text, world.path))
            else:
                world_list.rename_world(world.path, text)
            self._refresh(world.path)

        Naming("Rename", world.title, rename).open_on(self.stack)

    def _ask_to_delete(self, world: Listing) -> None:
        def delete() -> None:
            world_list.delete_world(world.path)
            question.close()
            self._refresh()

        if world.path == self._playing:
            self.problem = "This world is being played. Open another one first."
            return
        text = "The world, its backups and all that was built in it will be gone for good."
        question = Question(f"Delete {world.title}?", text, "Keep it", [("Delete", delete)])
        question.open_on(self.stack)

    def _recover(self, world: Listing) -> None:
        made, recovery = world_list.recover_world(world, self._registry)
        self._refresh(made.path)
        text = f"{recovery.describe()} The damaged file is as it was."
        Question(f"Made {made.title}", text, "OK").open_on(self.stack)


class NewWorld(Menu):
    size, title = (680, 500), "New world"

    def __init__(
        self,
        registry: Registry,
        play: Callable[[WorldRequest], object],
        image: Path | None = None,
        mode: Mode = "creative",
    ) -> None:
        super().__init__()
        self._registry, self._image, self._ocean = registry, image, _OCEANS[0]
        self._play, self._flat, self._size = play, False, DEFAULT_SIZE
        self._terrain, self._left = 0, 0
        self._mode, self._difficulty = MODES.index(mode), DIFFICULTIES.index("normal")
        others = set(recipe_names(registry.folder)) - {*_TERRAIN_TITLES, fixed_name("default")}
        self._terrains = [*_TERRAIN_TITLES, *sorted(others)]
        usual = "Survival" if mode == "survival" else "New world"
        self._name = TextField(world_list.free_title(image.stem if image else usual))
        self._seed = TextField(hint="A number or any text. Leave it empty for a surprise")

    def widgets(self) -> list[Widget]:
        def box(row: int) -> Box:
            return Box(100, 66 + 52 * row, self.size[0] - 100 - MARGIN, 44)

        widgets = []
        for row, (name, line) in enumerate((("Name", self._name), ("Seed", self._seed))):
            widgets.append(Widget(Box(MARGIN, box(row).y + 10, 70, 24), Text(name, 18, FAINT)))
            widgets.append(Widget(box(row), line.visual, name, {"accept": self._create}, line=line))
        flip: Handlers = dict.fromkeys(("accept", "left", "right"), self._flip)
        shape = Choice("Shape", "Flat and endless" if self._flat else "Planet")
        if self._image:
            shown = f"{self._ocean:.0%}" if self._ocean >= 0 else "Judged from the image"
            flood = partial(setattr, self, "_ocean")
            widgets.append(slider(box(2), "Sea", shown, _OCEANS, self._ocean, flood))
        else:
            widgets.append(Widget(box(2), shape, "Shape", flip))
        if self._image:
            widgets.append(self._choice(box(4), "Left edge", "_left", list(_LEFT_EDGES)))
        else:
            titles = [_TERRAIN_TITLES.get(it, it) for it in self._terrains]
            widgets.append(self._choice(box(3 if self._flat else 4), "Terrain", "_terrain", titles))
        if not self._flat:
            title, shown = "Size", f"{self._size:,}: {_walk_around(self._size)} to walk around"
            resize = partial(setattr, self, "_size")
            widgets.insert(-1, slider(box(3), title, shown, SIZES, self._size, resize))
        row = 4 if self._flat else 5
        widgets.append(self._choice(box(row), "Mode", "_mode", [_MODE_TITLES[it] for it in MODES]))
        if MODES[self._mode] == "survival":
            titles = [_DIFFICULTY_TITLES[it] for it in DIFFICULTIES]
            widgets.append(self._choice(box(row + 1), "Difficulty", "_difficulty", titles))
        hint = (
            ""
            if self._image or self._flat
            else "For a real planet, drop its height map on the window."
        )
        return widgets + self.footer(("Create", self._create), ("Cancel", self.close), hint=hint)

    def _choice(self, box: Box, title: str, field: str, shown: list[str]) -> Widget:
        index = getattr(self, field)
        steps = {"accept": 1, "right": 1, "left": -1}
        on: Handlers = {
            key: partial(setattr, self, field, (index + by) % len(shown))
            for key, by in steps.items()
        }
        return Widget(box, Choice(title, shown[index]), title, on)

    def _flip(self) -> None:
        self._flat = not self._flat

    def _create(self) -> None:
        title, seed = (
            world_list.checked_title(self._name.text),
            world_list.seed_from(self._seed.text),
        )
        metadata = WorldMetadata(
            title,
            0 if self._flat else self._size,
            seed,
            self._terrains[self._terrain],
            mode=MODES[self._mode],
            difficulty=DIFFICULTIES[self._difficulty],
        )
        request = WorldRequest(world_list.free_path(title), metadata)
        if self._image:
            request = with_heightmap(
                request,
                self._image,
                self._ocean if self._ocean >= 0 else None,
                self._registry,
                list(_LEFT_EDGES.values())[self._left],
            )
        self._play(request)


def _walk_around(size: int) -> str:
    minutes = 4 * size / _WALKING_SPEED / 60
    if minutes < 120:
        return f"{minutes:.0f} min"
    return f"{minutes / 60:.0f} hours" if minutes < 48 * 60 else f"{minutes / 1440:.0f} days"
