"""The game's window."""

import os
import signal
from typing import Any

import glfw

from planetcraft.desktop.gamepad import Gamepad
from planetcraft.desktop.input_events import InputEvents
from planetcraft.desktop.input_listener import InputListener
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
}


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
        self._captured, self._vsync = False, True
        self._windowed: tuple[int, int, int, int] | None = None
        self._input, self._gamepad = InputListener(self._handle), Gamepad()
        if glfw.raw_mouse_motion_supported():
            glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, True)
        self.signal = 0
        """One that asks the game to end. It waits for the frame's end, when all can be saved."""
        self._handlers = {number: signal.signal(number, self._on_signal) for number in _ENDINGS}
        if fullscreen:
            self.toggle_fullscreen()

    def take_close_request(self) -> bool:
        asked = bool(glfw.window_should_close(self._handle))
        glfw.set_window_should_close(self._handle, False)
        return asked

    @property
    def focused(self) -> bool:
        return bool(glfw.get_window_attrib(self._handle, glfw.FOCUSED))

    def screen(self) -> Framebuffer | None:
        """None while minimised. On a dense display it has more pixels than the window."""
        width, height = glfw.get_framebuffer_size(self._handle)
        if width < 1 or height < 1 or glfw.get_window_attrib(self._handle, glfw.ICONIFIED):
            return None
        screen = self.gl.screen
        screen.viewport, screen.scissor = (0, 0, width, height), None  # type: ignore[assignment]
        return screen

    def show_frame(self) -> None:
        glfw.swap_buffers(self._handle)

    def poll(self, wait: float = 0.0) -> InputEvents:
        if wait > 0:
            glfw.wait_events_timeout(wait)
        else:
            glfw.poll_events()
        events = self._input.take()
        return self._gamepad.add_to(events, glfw.get_time()) if self.focused else events

    def wait_a_moment(self) -> None:
        glfw.wait_events_timeout(0.1)

    def set_vsync(self, waits: bool) -> None:
        if waits != self._vsync:
            glfw.swap_interval(int(waits))
            self._vsync = waits

    def capture(self, captured: bool) -> None:
        if captured == self._captured:
            return
        self._captured = captured
        self._input.forget_cursor()
        mode = glfw.CURSOR_DISABLED if captured else glfw.CURSOR_NORMAL
        glfw.set_input_mode(self._handle, glfw.CURSOR, mode)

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
        glfw.terminate()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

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
