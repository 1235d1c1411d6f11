"""The game's window."""

import os
import signal
from typing import Any

import glfw

from planetcraft.desktop.gamepad import Gamepad
from planetcraft.desktop.input_events import InputEvents
from planetcraft.desktop.input_listener import InputListener
from planetcraft.desktop.swap import swapper_for
from planetcraft.desktop.window_state import WindowState
from planetcraft.errors import PlanetcraftError
from planetcraft.render.gl.context import NO_OPENGL, Framebuffer, Size, window_context

_ENDINGS = [it for it in signal.Signals if it.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_HINTS = {
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 3,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.OPENGL_FORWARD_COMPAT: True,
    glfw.DEPTH_BITS: 24,
    glfw.STENCIL_BITS: 0,
    glfw.ALPHA_BITS: 8,
    # Windows and X11 count in pixels, and would give a tiny window on a dense display.
    glfw.SCALE_TO_MONITOR: True,
}
_MOST_OF_DESKTOP = 0.9  # which leaves room for the title bar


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
        self._keep_on_desktop(size)
        glfw.make_context_current(self._handle)
        self.gl = window_context()
        self._state, self._swapper = WindowState(self._handle), swapper_for(self._handle)
        self._windowed: tuple[int, int, int, int] | None = None
        self._input, self._gamepad = InputListener(self._handle, self._state), Gamepad()
        if glfw.raw_mouse_motion_supported():
            glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, True)
        self.signal = 0
        """One that asks the game to end. It waits for the frame's end, when all can be saved."""
        self._handlers = {number: signal.signal(number, self._on_signal) for number in _ENDINGS}
        if fullscreen:
            self.toggle_fullscreen()

    def take_close_request(self) -> bool:
        asked, self._state.asked_to_close = self._state.asked_to_close, False
        return asked

    @property
    def focused(self) -> bool:
        return self._state.focused

    def screen(self) -> Framebuffer | None:
        """None while minimised. On a dense display it has more pixels than the window."""
        width, height = self._state.pixels
        if width < 1 or height < 1 or self._state.minimised or not self._swapper.wants_frame():
            return None
        screen = self.gl.screen
        screen.viewport, screen.scissor = (0, 0, width, height), None  # type: ignore[assignment]
        return screen

    def show_frame(self) -> None:
        self._swapper.swap()

    def poll(self, wait: float = 0.0) -> InputEvents:
        if wait > 0:
            glfw.wait_events_timeout(wait)
        else:
            glfw.poll_events()
        events = self._input.take()
        return self._gamepad.add_to(events) if self.focused else events

    def wait_a_moment(self, seconds: float = 0.1) -> None:
        glfw.wait_events_timeout(seconds)

    def copy(self, text: str) -> None:
        glfw.set_clipboard_string(self._handle, text)

    def set_vsync(self, waits: bool) -> None:
        self._swapper.set_vsync(waits)

    def capture(self, captured: bool) -> None:
        self._input.capture(captured)

    def toggle_fullscreen(self) -> None:
        handle = self._handle
        self._input.forget_cursor()
        if self._windowed:
            no_monitor: Any = None
            glfw.set_window_monitor(handle, no_monitor, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        elif monitor := self._monitor():
            self._windowed = *glfw.get_window_pos(handle), *glfw.get_window_size(handle)
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)

    def close(self) -> None:
        self._swapper.close()
        glfw.terminate()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _keep_on_desktop(self, asked: Size) -> None:
        """Take back whatever of the display's scaling does not fit: 720 at 150% is all of 1080."""
        scaled = glfw.get_window_size(self._handle)
        if scaled[0] <= asked[0] or not (monitor := self._monitor()):
            return
        left, top, across, down = glfw.get_monitor_workarea(monitor)
        scale = max(_MOST_OF_DESKTOP * min(across / asked[0], down / asked[1]), 1.0)
        width, height = round(scale * asked[0]), round(scale * asked[1])
        if width < scaled[0]:
            glfw.set_window_size(self._handle, width, height)
            x, y = left + max(across - width, 0) // 2, top + max(down - height, 0) // 2
            glfw.set_window_pos(self._handle, x, y)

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

    def _on_signal(self, number: int, frame: object) -> None:
        self.signal = number


def _last_error() -> str:
    return os.fsdecode(glfw.get_error()[1] or "none was found")
