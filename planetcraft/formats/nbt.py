"""Reads NBT through nbtlib, which alone would trust every length and read zeros past the end."""

import gzip
import zlib
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import Any, TypeVar

import nbtlib

from planetcraft.formats.model import FormatError

_Kind = TypeVar("_Kind")
LARGEST_UNPACKED = 300 * 2**20
MOST_READS = 6_000_000  # a tag takes about four
_TOO_LARGE = f"it unpacks to more than the limit of {LARGEST_UNPACKED // 2**20} MiB"


class _Metered:
    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream, self._last = stream, b""
        self._bytes_left, self._reads_left = LARGEST_UNPACKED, MOST_READS

    def read(self, count: int) -> bytes:
        self._bytes_left, self._reads_left = self._bytes_left - count, self._reads_left - 1
        if count < 0:
            raise FormatError("it is damaged: an array has a negative length")
        if self._bytes_left < 0:
            raise FormatError(_TOO_LARGE)
        if self._reads_left < 0:
            raise FormatError(f"it has more than the limit of about {MOST_READS // 4:,} tags")
        if len(data := self._stream.read(count)) < count:
            raise EOFError
        # The header of a list of End tags, which nbtlib would fill without reading any further.
        if self._last == b"\0" and count == 4 and int.from_bytes(data, signed=True) > 0:
            raise FormatError("it is damaged: a list has items of no type")
        self._last = data if count == 1 else b""
        return data


def read_nbt(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            # Some tools write it plain. Then it starts with a compound's tag.
            stream = (
                file if file.peek(1)[:1] == b"\n" else BufferedReader(gzip.GzipFile(fileobj=file))
            )
            root = nbtlib.File.parse(_Metered(stream))
            # Reading on to the end is what makes gzip test its checksum.
            stream.read(2**16)
    except EOFError:
        raise FormatError("it is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"it is not a schematic, or is damaged ({error})") from error
    except RecursionError:
        raise FormatError("its tags are nested too deeply") from None
    except (KeyError, TypeError, ValueError) as error:
        raise FormatError("it is not a schematic, or is damaged (its NBT is not valid)") from error
    return root


def field(compound: Any, name: str, kind: type[_Kind]) -> _Kind:
    value = dict.get(compound, name) if isinstance(compound, dict) else None
    if not isinstance(value, kind):
        raise FormatError(f"its {name} is missing, or is of the wrong type")
    return value
