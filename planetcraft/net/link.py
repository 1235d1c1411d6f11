"""One TLS connection, as whole messages. Those that a server packs are one zlib stream."""

import asyncio
import time
import zlib
from collections import deque
from typing import NamedTuple, cast

from msgspec import Struct

from planetcraft.net.protocol import encode

_HEADER, _PACKED = 4, 2**31


class Limits(NamedTuple):
    """Of what is received. Passing one ends the link."""

    message: int  # bytes
    waiting: int  # bytes, of all those that have not been read
    messages: int


class Link(asyncio.Protocol):
    """Any one thread may `take`. All else belongs to the loop's."""

    def __init__(self, is_server: bool, limits: Limits) -> None:
        self.limits, self.heard_at = limits, time.monotonic()
        self.ended, self.is_broken = "", False
        """Why it is over, and whether that was for breaking the protocol."""
        self.bytes_sent = self.bytes_heard = self._bytes_received = self._bytes_taken = 0
        self._deflater = zlib.compressobj(4, zlib.DEFLATED, 13, 6) if is_server else None
        self._inflater = None if is_server else zlib.decompressobj()
        self._buffer, self._inbox, self._news = bytearray(), deque[bytes](), asyncio.Event()
        self._transport: asyncio.Transport | None = None

    @property
    def unsent(self) -> int:
        return self._transport.get_write_buffer_size() if self._transport and not self.ended else 0

    def send(self, message: Struct | None, packs_from: int = 1) -> None:
        """None only shows that this end is alive. A server packs one of so many bytes or more."""
        data, flag = encode(message) if message else b"", 0
        if self._deflater and len(data) >= packs_from:
            data, flag = (
                self._deflater.compress(data) + self._deflater.flush(zlib.Z_SYNC_FLUSH),
                _PACKED,
            )
        if self._transport and not self.ended:
            self._transport.write((len(data) | flag).to_bytes(_HEADER) + data)
            self.bytes_sent += _HEADER + len(data)

    def take(self) -> bytes | None:
        if not self._inbox:
            return None
        self._bytes_taken += len(data := self._inbox.popleft())
        return data

    async def next(self) -> bytes:
        while not (data := self.take()):
            if data is None:
                if self.ended:
                    raise ConnectionError(self.ended)
                self._news.clear()
                await self._news.wait()
        return data

    def close(self, reason: str, is_broken: bool = False) -> None:
        """What has been sent is still delivered."""
        if not self.ended:
            self.is_broken, self.ended = is_broken, reason
            if self._transport:
                self._transport.close()
        self._news.set()

    def check_silence(self, seconds: float) -> None:
        if time.monotonic() - self.heard_at > seconds:
            self.close(f"nothing was heard for {seconds:.0f} seconds")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        self._transport = None
        self.close("the connection was closed")

    def data_received(self, data: bytes) -> None:
        self.heard_at, buffer, limits = time.monotonic(), self._buffer, self.limits
        self.bytes_heard += len(data)
        buffer += b"" if self.ended else data
        while len(buffer) >= _HEADER and not self.ended:
            is_packed, size = divmod(int.from_bytes(buffer[:_HEADER]), _PACKED)
            if size > limits.message:
                self.close(f"a message was longer than {limits.message:,} bytes", is_broken=True)
            elif len(buffer) < _HEADER + size:
                break
            else:
                self._accept(bytes(buffer[_HEADER : _HEADER + size]), bool(is_packed))
                del buffer[: _HEADER + size]
        self._news.set()

    def _accept(self, data: bytes, is_packed: bool) -> None:
        limits = self.limits
        try:
            if is_packed and self._inflater:
                data = self._inflater.decompress(data, limits.message + 1)
        except zlib.error:
            self.close("a message could not be unpacked", is_broken=True)
            return
        if self._inflater and not data:
            return
        self._bytes_received += len(data)
        waiting = self._bytes_received - self._bytes_taken
        if (
            len(data) > limits.message
            or waiting > limits.waiting
            or len(self._inbox) >= limits.messages
        ):
            self.close("too much was sent at once", is_broken=True)
        else:
            self._inbox.append(data)
