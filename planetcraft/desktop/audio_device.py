"""Plays the mixer through the machine's sound device, if it has one."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager

import miniaudio

from planetcraft.audio.mixer import Mixer
from planetcraft.content.sounds import RATE

_BUFFER_MILLISECONDS = 30
# The null backend would pretend that there is a device.
_REAL_BACKENDS = [
    backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")
]


class AudioDevice:
    def __init__(
        self, mixer: Mixer, backends: Sequence[miniaudio.Backend] = _REAL_BACKENDS
    ) -> None:
        self.mixer = mixer
        self._device: miniaudio.PlaybackDevice | None = None
        stream = self._stream()
        next(stream)
        try:
            with _without_chatter():
                self._device = miniaudio.PlaybackDevice(
                    miniaudio.SampleFormat.FLOAT32,
                    sample_rate=RATE,
                    buffersize_msec=_BUFFER_MILLISECONDS,
                    backends=list(backends),
                    app_name="planetcraft",
                )
                self._device.start(stream)
        except miniaudio.MiniaudioError:
            print("planetcraft: no sound device was found, so the game is silent", file=sys.stderr)

    def close(self) -> None:
        if self._device:
            self._device.close()

    def _stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            frames = yield self.mixer.mix(frames).tobytes() if frames else b""


@contextmanager
def _without_chatter() -> Iterator[None]:
    """ALSA writes a dozen lines straight to standard error when it finds no card."""
    sys.stderr.flush()
    saved, sink = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(sink)
