"""The text of signs, in Minecraft's block entities."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nbtlib import Compound, IntArray, List, String

from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.content.signs import LINES, sign_data, sign_lines
from planetcraft.formats.model import Model
from planetcraft.world.volume import Volume

_LONGEST_JSON = 4096


def with_signs(model: Model, entities: Any, blocks: Blocks) -> Model:
    """An entity that makes no sense is passed over, as those of other blocks are."""
    states, data = model.volume.states, {}
    for entity in entities if isinstance(entities, list) else ():
        with suppress(
            LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError
        ):
            tags = dict(entity)
            place = (
                tags["Pos"]
                if "Pos" in tags
                else tags["pos"]
                if "pos" in tags
                else [tags[it] for it in "xyz"]
            )
            x, y, z = map(int, place)
            at = x, states.shape[1] - 1 - z, y
            if (
                min(at) >= 0
                and states[at] != KEEP
                and blocks.shape(states[at]).entry.use == "write"
            ):
                data[at] = sign_data(_text(dict(tags.get("Data") or tags.get("nbt") or tags)))
    return model._replace(volume=Volume(states, {at: it for at, it in data.items() if it}))


def sign_entities(volume: Volume, blocks: Blocks) -> Iterator[Compound]:
    for (i, j, up), data in sorted(volume.data.items()):
        if blocks.shape(volume.states[i, j, up]).entry.use == "write":
            lines = List[String]([json.dumps({"text": it}) for it in sign_lines(data)])
            place = IntArray([i, up, volume.extent[1] - 1 - j])
            yield Compound(
                {
                    "Id": String("minecraft:sign"),
                    "Pos": place,
                    "front_text": Compound({"messages": lines}),
                }
            )


def _text(tags: dict[str, Any]) -> str:
    lines = (
        tags["front_text"]["messages"]
        if "front_text" in tags
        else [tags[f"Text{n + 1}"] for n in range(LINES)]
    )
    return "\n".join(_plain(_parsed(line)) for line in list(lines)[:LINES])


def _parsed(line: Any) -> Any:
    """A line was plain text, then JSON, and is now plain text or tags."""
    if isinstance(line, str) and str(line).startswith(("{", "[", '"', "null")):
        with suppress(ValueError):
            return json.loads(str(line)[:_LONGEST_JSON]) or ""
    return line


def _plain(text: Any) -> str:
    if isinstance(text, dict):
        return _plain([dict(text).get("text", ""), *dict(text).get("extra", ())])
    return "".join(map(_plain, text)) if isinstance(text, list) else str(text)
