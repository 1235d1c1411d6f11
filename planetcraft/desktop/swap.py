"""Shows finished frames, at the display's pace if vsync is on."""

import ctypes
import select
from ctypes import c_uint32, c_void_p
from typing import Any

import glfw

_SURFACE_FRAME = 3  # the number of the request, from wayland.xml
_CALLBACK_TIMEOUT = 0.1  # seconds; no display is that slow, so the window must be out of sight
# A compositor may want a frame of a new size before it brings the window back.
_HIDDEN_PERIOD = 1.0
_Listener = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint32)


class Swapper:
    """Leaves the pace to the driver."""

    def __init__(self, handle: Any) -> None:
        self._handle, self._vsync = handle, True
        glfw.swap_interval(1)

    def set_vsync(self, waits: bool) -> None:
        if waits != self._vsync:
            glfw.swap_interval(int(waits))
            self._vsync = waits

    def wants_frame(self) -> bool:
        return True

    def swap(self) -> None:
        glfw.swap_buffers(self._handle)

    def close(self) -> None:
        """The driver keeps nothing that outlasts the window."""


class WaylandSwapper:
    """Waits for the compositor's frame callback itself, and gives up after a moment.

    A hidden window gets no callback, and the driver's vsync would wait for one without end. Wayland
    has no other way to say that a window is minimised.
    """

    def __init__(self, handle: Any) -> None:
        self._handle, self._vsync = handle, True
        glfw.swap_interval(0)
        self._client = client = ctypes.CDLL("libwayland-client.so.0")
        client.wl_display_create_queue.restype = c_void_p
        client.wl_proxy_marshal_constructor.restype = c_void_p
        self._display = c_void_p(glfw.get_wayland_display())  # type: ignore[no-untyped-call]
        self._surface = c_void_p(glfw.get_wayland_window(handle))
        self._socket = select.poll()
        self._socket.register(client.wl_display_get_fd(self._display), select.POLLIN)
        # A queue of its own, so that waiting here handles no input or resizing in mid-frame.
        self._queue = c_void_p(client.wl_display_create_queue(self._display))
        self._callback: c_void_p | None = None
        self._listener = _Listener(lambda *event: self._drop_callback())
        self._asked_at = self._swapped_at = 0.0
        self._hidden = False

    def set_vsync(self, waits: bool) -> None:
        self._vsync = waits

    def wants_frame(self) -> bool:
        if self._hidden:
            self._hidden = not self._await_callback(0.0)
        return not self._hidden or glfw.get_time() - self._swapped_at > _HIDDEN_PERIOD

    def swap(self) -> None:
        deadline = self._asked_at + _CALLBACK_TIMEOUT
        is_answered = self._await_callback(deadline if self._vsync else 0.0)
        self._hidden = not is_answered and glfw.get_time() >= deadline
        if is_answered:
            self._request_callback()
        glfw.swap_buffers(self._handle)
        self._swapped_at = glfw.get_time()
        if is_answered:
            # Only now, since the request goes out with the frame, which may be slow to finish.
            self._asked_at = self._swapped_at

    def close(self) -> None:
        self._drop_callback()
        self._client.wl_event_queue_destroy(self._queue)

    def _request_callback(self) -> None:
        client = self._client
        interface = ctypes.byref(ctypes.c_char.in_dll(client, "wl_callback_interface"))
        request = self._surface, c_uint32(_SURFACE_FRAME), interface, None
        self._callback = c_void_p(client.wl_proxy_marshal_constructor(*request))
        client.wl_proxy_set_queue(self._callback, self._queue)
        client.wl_proxy_add_listener(self._callback, ctypes.byref(self._listener), None)

    def _await_callback(self, deadline: float) -> bool:
        """Return whether it has come. A deadline that has passed still takes one look."""
        client, display = self._client, self._display
        while self._callback:
            if client.wl_display_prepare_read_queue(display, self._queue) == 0:
                client.wl_display_flush(display)
                if self._socket.poll(1000 * max(deadline - glfw.get_time(), 0.0)):
                    client.wl_display_read_events(display)
                else:
                    client.wl_display_cancel_read(display)
            client.wl_display_dispatch_queue_pending(display, self._queue)
            if glfw.get_time() >= deadline:
                break
        return not self._callback

    def _drop_callback(self) -> None:
        if self._callback:
            self._client.wl_proxy_destroy(self._callback)
            self._callback = None


def swapper_for(handle: Any) -> Swapper | WaylandSwapper:
    """The window's context must be current."""
    return (WaylandSwapper if glfw.get_platform() == glfw.PLATFORM_WAYLAND else Swapper)(handle)
