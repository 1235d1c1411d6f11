"""What outlasts any one world: the window, the settings, the open menus and the messages."""

import math
import time
from collections.abc import Callable, Sequence

from planetcraft.client.bindings import Bindings
from planetcraft.client.preferences import Preferences
from planetcraft.desktop.input_events import InputEvents, KeyPress
from planetcraft.desktop.input_listener import key_label
from planetcraft.desktop.window import Window
from planetcraft.render.device import profile_of
from planetcraft.render.gl.context import Framebuffer
from planetcraft.render.passes.overlay import OverlayPass, Panel
from planetcraft.ui.menus.base import Menu, Point
from planetcraft.ui.messages import message_panels
from planetcraft.ui.style import NIGHT, unit_for

_IDLE_WAIT = 1 / 40
_DOUBLE_CLICK, _SLIP = 0.5, 6  # seconds and pixels
_QUICK_CLICK = 0.4  # slower than this, a stack that was picked up is being put back
_BUTTONS = frozenset(("mouse_left", "mouse_right"))
_IN_MENUS_TOO = ("screenshot", "fullscreen")


class Frontend:
    def __init__(self, window: Window, preferences: Preferences) -> None:
        self.window, self.preferences = window, preferences
        self.bindings, self.overlay = Bindings(preferences.settings), OverlayPass(window.gl)
        self.device = profile_of(window.gl)
        self.menus: list[Menu] = []
        self.history: list[str] = []
        self.chat_history: list[str] = []
        self.warning, self.is_first_start = "", False
        self.prompt = ""
        """Something calm that shows for as long as it lasts."""
        self._notice, self._notice_ends = "", 0.0
        self.notice_lift = 0.0
        """In units, to clear whatever stands on the hotbar."""
        self._next_frame = 0.0
        self._last_click: tuple[Menu | None, float, Point] = None, -math.inf, (0.0, 0.0)

    def open(self, menu: Menu) -> None:
        menu.open_on(self.menus)
        self._notice = ""
        self._fit()

    def tell(self, notice: str) -> None:
        self._notice, self._notice_ends = notice, time.perf_counter() + 1.5 + len(notice) / 15

    def copy(self, text: str, what: str) -> None:
        self.window.copy(text)
        self.tell(f"The {what} is copied. Paste it to your friends")

    def read(self, act: Callable[[str], object], busy: bool = True) -> InputEvents:
        """Give each stroke to the top menu, or else as actions to `act`."""
        events = self.window.poll(0 if busy else _IDLE_WAIT)
        for press in events.presses:
            if self.menus:
                self._to_menu(press, act)
            else:
                for action in self.bindings.press(press):
                    act(action)
        if not events.held & _BUTTONS:
            # In a slow frame the pointer may have gone a long way since.
            if self.menus and events.released_at:
                self.menus[-1].point(events.released_at)
            for menu in self.menus:
                menu.release()
            if problem := self.preferences.store():
                self.tell(problem)
        if self.menus:
            self.bindings.forget()
            if events.pointer:
                self.menus[-1].point(events.pointer)
            self.menus[-1].scroll(events.notches)
        self.bindings.settings = self.preferences.settings
        self.window.set_vsync(self.preferences.settings.vsync)
        return events

    def keys_of(self, *actions: str) -> str:
        """The label of each one's first key."""
        keys = self.preferences.settings.keys
        return ", ".join(key_label(key) for action in actions for key in keys.get(action, ())[:1])

    def unit(self, target: Framebuffer) -> float:
        return unit_for(target.viewport[2:], self.preferences.settings.interface_scale)

    def lay_over(self, target: Framebuffer, panels: Sequence[Panel], quiet: bool = False) -> None:
        """Draw those panels, the top menu and the messages. `quiet` leaves out the notice."""
        size, unit = target.viewport[2:], self.unit(target)
        notice = self._notice if time.perf_counter() < self._notice_ends and not quiet else ""
        self._fit()
        menu = self.menus[-1].panels(size) if self.menus else []
        messages = message_panels(notice, self.warning, size, unit, self.notice_lift, self.prompt)
        self.overlay.draw(target, [*panels, *menu, *messages])

    def show_frame(self) -> None:
        # Streaming may have left another target bound, and macOS then shows nothing.
        self.window.gl.screen.use()
        self.window.show_frame()
        if cap := self.preferences.settings.frame_cap:
            now = time.perf_counter()
            time.sleep(max(self._next_frame - now, 0))
            self._next_frame = max(self._next_frame, now) + 1 / cap

    def show_alone(self, panels: Sequence[Panel] = ()) -> None:
        """A frame with no world behind it."""
        if screen := self.window.screen():
            screen.clear(NIGHT[0] / 255, NIGHT[1] / 255, NIGHT[2] / 255)
            self.lay_over(screen, panels)
            self.window.show_frame()
            self.window.gl.gc()

    def _to_menu(self, press: KeyPress, act: Callable[[str], object]) -> None:
        given, menu = self.bindings.for_menu(press), self.menus[-1]
        if given.action in _IN_MENUS_TOO and not given.command and not menu.wants_any_key:
            act(given.action)
            return
        if given.command == "click":
            # The second half of a double click is not meant for the menu that the first opened.
            clicked, when, where = self._last_click
            self._last_click = menu, press.time, press.pointer
            since = press.time - when if math.dist(where, press.pointer) < _SLIP else math.inf
            if clicked is not menu and since < _DOUBLE_CLICK:
                return
            if since < _QUICK_CLICK:
                given, self._last_click = given._replace(double=True), (menu, -math.inf, where)
        if press.key in _BUTTONS:
            menu.release()
            menu.point(press.pointer)
        menu.handle(given)
        self._fit()

    def _fit(self) -> None:
        if self.menus and (screen := self.window.screen()):
            self.menus[-1].fit(screen.viewport[2:], self.preferences.settings.interface_scale)
