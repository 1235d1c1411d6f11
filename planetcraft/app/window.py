"""The game's window, and the events that have come from it."""

import os
from typing import Any, NamedTuple

import glfw

from planetcraft.errors import PlanetcraftError
from planetcraft.render.context import NO_OPENGL, Framebuffer, Size, window_context

_HINTS = {
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 3,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.OPENGL_FORWARD_COMPAT: True,
    glfw.DEPTH_BITS: 0,
    glfw.STENCIL_BITS: 0,
    glfw.ALPHA_BITS: 0,
}


class Events(NamedTuple):
    """What has happened since the last poll. Keys and mouse buttons share glfw's one numbering."""

    pressed: list[int]
    held: frozenset[int]
    motion: tuple[float, float]  # of a captured mouse: right and down
    wheel: float


class Window:
    def __init__(self, size: Size, fullscreen: bool) -> None:
        # Errors are asked for where they matter; otherwise glfw would print them as warnings.
        glfw.ERROR_REPORTING = "ignore"
        if not glfw.init() or glfw.get_platform() == glfw.PLATFORM_NULL:
            raise PlanetcraftError(
                f"there is no display to open a window on ({_last_error()}). "
                "Run it from a desktop, or take a picture with `planetcraft shot out.png`"
            )
        for hint, value in _HINTS.items():
            glfw.window_hint(hint, value)
        self._handle = glfw.create_window(*size, "planetcraft", None, None)
        if not self._handle:
            raise PlanetcraftError(NO_OPENGL.format(cause=_last_error()))
        glfw.make_context_current(self._handle)
        glfw.swap_interval(1)
        self.gl = window_context()
        self.captured = False
        self._windowed: tuple[int, int, int, int] | None = None
        self._pressed: list[int] = []
        self._held: set[int] = set()
        self._cursor: tuple[float, float] | None = None
        self._motion, self._wheel = (0.0, 0.0), 0.0
        self._listen()
        if fullscreen:
            self.toggle_fullscreen()

    @property
    def closing(self) -> bool:
        return bool(glfw.window_should_close(self._handle))

    @property
    def focused(self) -> bool:
        return bool(glfw.get_window_attrib(self._handle, glfw.FOCUSED))

    def screen(self) -> Framebuffer | None:
        """None while minimised. On a dense display it has more pixels than the window."""
        width, height = glfw.get_framebuffer_size(self._handle)
        if width < 1 or height < 1 or glfw.get_window_attrib(self._handle, glfw.ICONIFIED):
            return None
        screen = self.gl.screen
        screen.viewport = screen.scissor = 0, 0, width, height
        return screen

    def show_frame(self) -> None:
        glfw.swap_buffers(self._handle)

    def poll(self, wait: float = 0.0) -> Events:
        if wait > 0:
            glfw.wait_events_timeout(wait)
        else:
            glfw.poll_events()
        events = Events(self._pressed, frozenset(self._held), self._motion, self._wheel)
        self._pressed, self._motion, self._wheel = [], (0.0, 0.0), 0.0
        return events

    def capture(self, captured: bool) -> None:
        # Forgetting the cursor drops the first motion, which is a leap from wherever it was.
        self.captured, self._cursor = captured, None
        mode = glfw.CURSOR_DISABLED if captured else glfw.CURSOR_NORMAL
        glfw.set_input_mode(self._handle, glfw.CURSOR, mode)

    def toggle_fullscreen(self) -> None:
        handle, self._cursor = self._handle, None
        if self._windowed:
            no_monitor: Any = None
            glfw.set_window_monitor(handle, no_monitor, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        elif monitor := self._monitor():
            self._windowed = *glfw.get_window_pos(handle), *glfw.get_window_size(handle)
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)

    def close(self) -> None:
        glfw.terminate()

    def _monitor(self) -> Any:
        """The one that holds the window's middle."""
        (x, y), (width, height) = (
            glfw.get_window_pos(self._handle),
            glfw.get_window_size(self._handle),
        )
        for monitor in glfw.get_monitors():
            left, top, across, down = glfw.get_monitor_workarea(monitor)
            if 0 <= x + width // 2 - left < across and 0 <= y + height // 2 - top < down:
                return monitor
        return glfw.get_primary_monitor()

    def _listen(self) -> None:
        # Callbacks, because polling would miss a tap that fits between two frames.
        handle = self._handle
        glfw.set_key_callback(handle, lambda _, key, scan, action, mods: self._on_key(key, action))
        glfw.set_mouse_button_callback(
            handle, lambda _, key, action, mods: self._on_key(key, action)
        )
        glfw.set_cursor_pos_callback(handle, lambda _, x, y: self._on_cursor(x, y))
        glfw.set_scroll_callback(handle, lambda _, x, y: self._on_wheel(y))
        glfw.set_window_focus_callback(
            handle, lambda _, focused: self.capture(self.captured and bool(focused))
        )
        glfw.set_window_size_callback(handle, lambda _, width, height: self.capture(self.captured))
        if glfw.raw_mouse_motion_supported():
            glfw.set_input_mode(handle, glfw.RAW_MOUSE_MOTION, True)

    def _on_key(self, key: int, action: int) -> None:
        if action == glfw.PRESS:
            self._pressed.append(key)
            self._held.add(key)
        elif action == glfw.RELEASE:
            self._held.discard(key)

    def _on_cursor(self, x: float, y: float) -> None:
        if self.captured and self._cursor:
            right, down = self._motion
            self._motion = right + x - self._cursor[0], down + y - self._cursor[1]
        self._cursor = x, y

    def _on_wheel(self, amount: float) -> None:
        self._wheel += amount


def _last_error() -> str:
    return os.fsdecode(glfw.get_error()[1] or "none was found")
