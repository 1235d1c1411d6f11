"""Turns Minecraft's blocks from before 1.13 into today's states."""

from collections.abc import Sequence
from importlib.resources.abc import Traversable

from planetcraft.content.files import Entry, read_toml
from planetcraft.content.foreign.states import HOME, ForeignState, parse_properties, parse_state

_SIDEWAYS = "north", "south", "east", "west"


class _Fields(Entry, frozen=True):
    ids: frozenset[int]
    bits: tuple[tuple[int, str], ...]


class _LegacyFile(Entry, frozen=True):
    fields: tuple[_Fields, ...]
    variants: dict[str, str]
    numbers: dict[str, int]
    blocks: dict[int, str]


class LegacyBlocks:
    def __init__(self, folder: Traversable, colors: Sequence[str]) -> None:
        self._file, self._colors = read_toml(folder / "legacy.toml", _LegacyFile), colors
        listed = reversed(self._file.blocks.items())
        self._numbers = {names.split()[0]: number for number, names in listed} | self._file.numbers

    def by_number(self, number: int, data: int) -> ForeignState:
        state = self._variant(number, data)
        for mask, words in (
            it for field in self._file.fields if number in field.ids for it in field.bits
        ):
            state = state.with_more(
                parse_properties(words.split()[(data & mask) // (mask & -mask or 1)])
            )
        return _on_its_wall(state)

    def by_name_and_data(self, state: ForeignState, data: int) -> ForeignState:
        """For a file that lists the name of each of its numbers."""
        if state.domain == HOME and state.name in self._numbers:
            return self.by_number(self._numbers[state.name], data)
        return state

    def by_properties(self, state: ForeignState) -> ForeignState:
        """As 1.12 named it, with its colour or its wood as a property."""
        given = dict(state.properties)
        if state.domain != HOME or state.name not in self._file.numbers:
            return _on_its_wall(state)
        number = self._file.numbers[state.name]
        kind = given.pop("color", "") or given.pop("variant", "") or given.pop("type", "")
        words = self._file.variants.get(kind, kind)
        # The shortest name that has the words, so that oak is not dark oak.
        fitting = [
            data for data in range(16) if words and words in str(self._variant(number, data))
        ]
        data = min(fitting, key=lambda it: len(self._variant(number, it).name), default=0)
        found = self.by_number(number, data)
        half = {"type": given["half"]} if "half" in given and "slab" in found.name else {}
        return _on_its_wall(found.with_more(given | half))

    def _variant(self, number: int, data: int) -> ForeignState:
        names = self._file.blocks.get(number, f"block_{number}").split()
        return parse_state(names[data % len(names)].replace("*", self._colors[data]))


def _on_its_wall(state: ForeignState) -> ForeignState:
    if (
        state.name.endswith("torch")
        and "wall" not in state.name
        and state.properties.get("facing") in _SIDEWAYS
    ):
        return state._replace(name=state.name.replace("torch", "wall_torch"))
    return state
