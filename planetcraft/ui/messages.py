"""Notices and warnings, which show over play and over menus alike."""

from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.fonts import wrapped
from planetcraft.ui.style import ACCENT, ALARM, TEXT, label


def message_panels(
    notice: str, warning: str, size: Size, unit: float, lift: float = 0, prompt: str = ""
) -> list[Panel]:
    """A notice stands over the hotbar, and a warning or else a prompt under the compass."""
    panels, room = [], min(size[0] - 48 * unit, 760 * unit)
    for text, color in ((notice, TEXT), (warning, ALARM) if warning else (prompt, ACCENT)):
        if text:
            picture = label(
                tuple((it,) for it in wrapped(text, 17 * unit, room)[:5]), unit, 17, color
            )
            top = 72 * unit if color != TEXT else size[1] - (86 + lift) * unit - picture.height
            panels.append(Panel(picture, (size[0] - picture.width) // 2, round(top)))
    return panels
