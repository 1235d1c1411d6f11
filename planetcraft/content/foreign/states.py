"""A state in Minecraft's notation, such as `minecraft:oak_stairs[facing=east]`."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

HOME = "minecraft"
_STATE = re.compile(r"(?:([^:\[]*):)?([^\[]*)\[?([^\]]*)")
_LONGEST = 256


class ForeignState(NamedTuple):
    name: str
    properties: Mapping[str, str]
    domain: str = HOME

    def with_more(self, properties: Mapping[str, str]) -> "ForeignState":
        return self._replace(properties={**self.properties, **properties})

    def __str__(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in sorted(self.properties.items()))
        return f"{self.domain}:{self.name}{listed and f'[{listed}]'}"


def parse_state(text: str) -> ForeignState:
    found = _STATE.match(text[:_LONGEST].lower())
    assert found
    return ForeignState(found[2], parse_properties(found[3]), found[1] or HOME)


def parse_properties(text: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+) *= *(\w+)", text))


def respelt(name: str, rules: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        name = re.sub(pattern, replacement, name)
    return name
