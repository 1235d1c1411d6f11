"""Compiles the hot loops with numba, and keeps the results between runs.

Compiled code cannot allocate: plain Python makes the arrays and a kernel fills them. That lets
numba drop reference counting, which would otherwise cost more than the work in a small helper.
"""

import hashlib
import importlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload, register_jitable

from planetcraft.paths import kernel_cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_TABLE_PACKAGES = ("content", "game", "meshing", "planet", "render", "world")
_CACHES_KEPT = 6

KERNELS: list[Any] = []


def _fingerprint() -> str:
    """Hash every source that a kernel can depend on; numba itself watches only the kernel's own."""
    package = Path(__file__).parent
    # Numba loads no kernel made for another install, Python or processor, so none may share the
    # folder: `share_compiled` would count it.
    processor = cpu_target.target_context.codegen().magic_tuple()
    made_for = package, sys.implementation.cache_tag, processor
    compiler = numba.__version__, numba.config.BOUNDSCHECK, _OPTIONS
    digest = hashlib.sha256(repr((made_for, compiler)).encode())
    for path in sorted(package.rglob("*.py")):
        source = path.read_bytes()
        if (
            b"planetcraft.jit" in source
            or path.stem.startswith("jit")
            or path.relative_to(package).parts[0] in _TABLE_PACKAGES
        ):
            digest.update(source)
    return digest.hexdigest()[:16]


def _prepare_cache() -> Path | None:
    """Return a folder for this version's kernels, or None where nothing can be written."""
    folder = kernel_cache_folder() / _fingerprint()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
        by_last_use = sorted(folder.parent.iterdir(), key=lambda path: path.stat().st_mtime)
    except OSError:
        return None
    for old in by_last_use[:-_CACHES_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


CACHE = _prepare_cache()


def share_compiled() -> float:
    """Of the kernels imported so far, by this process or by another that shares the cache."""
    cached = len(list(CACHE.rglob("*.nbi"))) if CACHE else 0
    loaded = sum(bool(kernel.signatures) for kernel in KERNELS)
    return min(max(cached, loaded) / max(len(KERNELS), 1), 1.0)


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # The folder's name covers the sources, where some versions would go by their dates.
        self._cache_file._source_stamp = None

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import all that it can compile, which a finished kernel never needs."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: _Function) -> _Function:
    """Compile an entry point that Python calls. It runs without the interpreter lock."""
    return _compiled(function, nogil=True)


def brief_kernel(function: _Function) -> _Function:
    """It keeps the lock, since winning that back from a worker would take longer than it runs."""
    return _compiled(function, nogil=False)


def with_fixed_types(compiled: _Function) -> _Function:
    """For a caller whose types never vary. Checking nested tuples can cost more than the work."""
    entries: list[Callable[..., Any]] = []

    def call(*arguments: Any) -> Any:
        if not entries:
            entries.append(cast(Any, compiled).compile(tuple(map(numba.typeof, arguments))))
        return entries[0](*arguments)

    return cast(_Function, call)


def _compiled(function: _Function, nogil: bool) -> _Function:
    # Restored afterwards, since a script may use numba for its own work.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE or "")
    try:
        compiled = numba.njit(nogil=nogil, **_OPTIONS)(function)
        if CACHE:
            compiled._cache = _QuickCache(function)
    finally:
        numba.config.CACHE_DIR = previous
    KERNELS.append(compiled)
    return cast(_Function, compiled)


def helper(function: _Function) -> _Function:
    """Let kernels call a function, which stays plain Python for every other caller."""
    return cast(_Function, register_jitable(**_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """Like `helper`, for an inner loop, where passing tables to a call would be the main cost."""
    return cast(_Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def imported_uncompiled(package: str) -> ModuleType:
    """A private copy of a library that uses numba, with its functions left as plain Python.

    For a few thousand calls that is far quicker than compiling them, and it needs no cache.
    """

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] == package]
        return {name: sys.modules.pop(name) for name in names}

    others, previous, numba.config.DISABLE_JIT = take_out(), numba.config.DISABLE_JIT, True
    try:
        return importlib.import_module(package)
    finally:
        numba.config.DISABLE_JIT = previous
        take_out()
        sys.modules.update(others)


def lowest_bit(bits: int) -> int:
    """Return the index of the lowest bit that is set. One instruction in a kernel."""
    return (bits & -bits).bit_length() - 1


overload(lowest_bit, jit_options=_OPTIONS, strict=False)(
    lambda bits: lambda bits: trailing_zeros(bits)
)


def unsigned(index: int) -> int:
    """Spares a kernel the test for an index that counts from the end. Do no sums with it."""
    return index


overload(unsigned, jit_options=_OPTIONS | {"forceinline": True}, strict=False)(
    lambda index: lambda index: numba.uint64(index)
)
