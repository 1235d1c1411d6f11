"""Keeps the C library from hoarding the memory that streaming frees."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h
# Any smaller, and llvmpipe's lists of triangles would be mapped afresh in every frame.
_LARGE_BYTES = 128 << 10
_MOST_UNUSED_BYTES = 8 << 20
_IS_GLIBC = platform.libc_ver()[0] == "glibc"


def return_large_blocks() -> None:
    """Left alone, glibc comes to keep even huge blocks in its heap, where they leave holes."""
    if _IS_GLIBC:
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, _LARGE_BYTES)
        mallopt(_TRIM_THRESHOLD, _MOST_UNUSED_BYTES)


def return_holes() -> None:
    """Give back the free pages in the middle of the heap, which glibc never does by itself."""
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
