"""What the window system last said about a window. To ask X11 would cost a round trip each time."""

from typing import Any

import glfw


class WindowState:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._measure()
        self.focused = bool(glfw.get_window_attrib(handle, glfw.FOCUSED))
        self.minimised = bool(glfw.get_window_attrib(handle, glfw.ICONIFIED))
        self.asked_to_close = False
        glfw.set_framebuffer_size_callback(handle, self._measure)
        glfw.set_window_size_callback(handle, self._measure)
        glfw.set_window_focus_callback(handle, self._on_focus)
        glfw.set_window_iconify_callback(handle, self._on_minimise)
        glfw.set_window_close_callback(handle, self._on_close)

    def pixel_from_point(self, x: float, y: float) -> tuple[float, float]:
        """On a dense display the framebuffer has more pixels than the window has points."""
        pixels, points = self.pixels, self.points
        return x * pixels[0] / max(points[0], 1), y * pixels[1] / max(points[1], 1)

    def _measure(self, *event: Any) -> None:
        # Both at once, since Wayland reports only one of them for some changes.
        self.pixels: tuple[int, int] = glfw.get_framebuffer_size(self._handle)
        self.points: tuple[int, int] = glfw.get_window_size(self._handle)

    def _on_focus(self, handle: Any, focused: int) -> None:
        self.focused = bool(focused)

    def _on_minimise(self, handle: Any, minimised: int) -> None:
        self.minimised = bool(minimised)

    def _on_close(self, handle: Any) -> None:
        self.asked_to_close = True
