"""Lines of chat, at the left of the screen."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.fonts import font
from planetcraft.ui.style import BACKING, FADE_STEPS, FAINT, TEXT, Color, faded, plate

_WIDTH, _POINTS = 480, 16


class ChatEntry(NamedTuple):
    text: str
    name: str = ""  # none for news and replies
    color: Color = TEXT
    opacity: int = FADE_STEPS


def chat_panels(
    entries: Sequence[ChatEntry], screen_width: int, top: int, foot: int, unit: float
) -> list[Panel]:
    """The last is the lowest, and as many show as fit."""
    panels, margin = list[Panel](), round(12 * unit)
    width = min(round(_WIDTH * unit), screen_width - 2 * margin)
    for entry in reversed(entries):
        picture = _picture(entry, width, unit)
        if (foot := foot - picture.height - round(2 * unit)) < top and panels:
            break
        panels.append(Panel(picture, margin, foot))
    return panels


@lru_cache(maxsize=64)
def _picture(entry: ChatEntry, width: int, unit: float) -> Image.Image:
    if entry.opacity < FADE_STEPS:
        return faded(_picture(entry._replace(opacity=FADE_STEPS), width, unit), entry.opacity)
    own, face = font(_POINTS * unit, entry.name), font(_POINTS * unit, entry.text)
    inset, pitch = round(8 * unit), round(1.35 * _POINTS * unit)
    # Later lines are indented too, so none can pass for another's.
    left = inset + round(own.getlength(entry.name) + inset) * bool(entry.name)
    lines = list(_lines(entry.text, face, max(width - left - inset, 4 * pitch)))
    size = left + round(max(map(face.getlength, lines))) + inset, pitch * len(lines) + inset // 2
    picture = plate(size, 5 * unit, BACKING)
    draw, middle = ImageDraw.Draw(picture), inset // 4 + pitch // 2
    draw.text((inset, middle), entry.name, entry.color, own, "lm")
    for row, line in enumerate(lines):
        draw.text((left, middle + row * pitch), line, TEXT if entry.name else FAINT, face, "lm")
    return picture


def _lines(text: str, face: ImageFont.FreeTypeFont, width: int) -> Iterator[str]:
    """A word that is too long, such as an address, is broken and never shortened."""
    while len(text) > 1 and (length := face.getlength(text)) > width:
        end = max(int(len(text) * width / length), 1)
        while end > 1 and (length := face.getlength(text[:end])) > width:
            end = max(min(int(end * width / length), end - 1), 1)
        end = text.rfind(" ", 0, end + 1) + 1 or end
        yield text[:end].rstrip()
        text = text[end:]
    yield text
