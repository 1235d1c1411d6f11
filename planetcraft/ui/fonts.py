"""Chooses a font for a text, and fits the text to a width."""

from contextlib import suppress
from functools import cache, lru_cache

import font_source_sans_pro
from PIL import ImageFont

_OWN = font_source_sans_pro.font_files_ttf["SourceSansProSemibold"]
# Our own covers Latin, Greek and Cyrillic. Pillow finds these among the machine's fonts.
_BORROWED = (
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "NotoSansDevanagari-Regular.ttf"),
    *("NotoSansThai-Regular.ttf", "segoeui.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttf"),
    *("LeelawUI.ttf", "Arial Unicode.ttf"),
)
_UNASSIGNED = "\U0010fffd"


def font(pixels: float, text: str = "") -> ImageFont.FreeTypeFont:
    """The first that has all of the text's characters."""
    rare = {character for character in text if not character.isascii()}
    able = (name for name in (_OWN, *_BORROWED) if all(_has(name, it) for it in rare))
    return _sized(next(able, _OWN), max(round(pixels), 1))


@lru_cache(maxsize=256)
def shortened(text: str, pixels: float, width: float) -> str:
    """Cut the middle out of a line until it fits."""
    face, kept, line = font(pixels, text), len(text), text
    while (length := face.getlength(line)) > width and kept > 4:
        kept = max(min(kept - 1, int(kept * width / length)), 4)
        line = f"{text[: kept // 2]}…{text[-(kept // 2) :]}"
    return line


@lru_cache(maxsize=64)
def wrapped(text: str, pixels: float, width: float) -> tuple[str, ...]:
    face, lines = font(pixels, text), []
    for paragraph in text.splitlines():
        first, *words = paragraph.split(" ")
        lines.append(first)
        for word in words:
            if face.getlength(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return tuple(shortened(line, pixels, width) for line in lines)


@lru_cache(maxsize=64)
def _sized(name: str, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, pixels)


@cache
def _installed(name: str) -> ImageFont.FreeTypeFont | None:
    with suppress(OSError):
        return ImageFont.truetype(name, 16)
    return None


@lru_cache(maxsize=4096)
def _has(name: str, character: str) -> bool:
    face = _installed(name)
    return bool(face and bytes(face.getmask(character)) != bytes(face.getmask(_UNASSIGNED)))
