"""Makes numba about a third quicker, for a process that does nothing but compile.

It alters numba's insides for that whole process. If a version of numba does not take it, the
process fails, and the game compiles its kernels itself in the usual way.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import _OverloadFunctionTemplate


def speed_up_compiling() -> None:
    cpu_target.target_context.refresh()
    codegen = cpu_target.target_context.codegen()
    codegen._library_class, set_env = _EntryLibrary, codegen.set_env
    address_of = codegen._engine.get_global_value_address
    codegen.set_env = lambda name, env: address_of(name) and set_env(name, env)
    _OverloadFunctionTemplate._get_impl = _for_any_caller


class _EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Leaves a helper as it was written, for each kernel that links it in to optimise, once.

    Numba would optimise every helper and make machine code of it too, which nothing ever runs.
    """

    def _is_entry(self) -> bool:
        """One that Python can call, whether new or from the cache."""
        is_cached = getattr(self, "_compiled_object", None) is not None
        return is_cached or any("_ZN7cpython" in it.name for it in self._final_module.functions)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        if self._is_entry():
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        if self._is_entry():
            super()._finalize_final_module()
        self._finalized = True


def _for_any_caller(template: Any, args: Any, kws: Any) -> Any:
    """Numba would compile a helper again for each kind of caller, to the same code."""
    key = template.context, tuple(args), tuple(kws.items())
    return template._impl_cache.get(key) or template._build_impl(key, args, kws)
