"""The screen that shows while kernels compile and land loads."""

from PIL import Image, ImageDraw

from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.fonts import font
from planetcraft.ui.style import ACCENT, FAINT, NIGHT, TEXT, unit_for

_TRACK = (42, 46, 66, 255)


def loading_panel(size: Size, task: str, progress: float) -> Panel:
    unit = unit_for(size)
    width, height = round(460 * unit), round(150 * unit)
    picture = Image.new("RGBA", (width, height), NIGHT)
    draw = ImageDraw.Draw(picture)
    draw.text((width / 2, 56 * unit), "planetcraft", TEXT, font(56 * unit), anchor="ms")
    left, right, top, bottom = (round(at * unit) for at in (70, 390, 92, 97))
    draw.rectangle((left, top, right, bottom), _TRACK)
    draw.rectangle((left, top, left + (right - left) * progress, bottom), ACCENT)
    draw.text((width / 2, 130 * unit), task, FAINT, font(17 * unit), anchor="ms")
    return Panel(picture, (size[0] - width) // 2, (size[1] - height) // 2)
