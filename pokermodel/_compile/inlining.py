"""Compiling the engine's inner functions only as far as their callers need.

Numba optimises every function and writes its machine code, and does both again inside each caller. An inner
function is always inlined, so here it stays as LLVM's text until an entry point has taken it in.
"""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler


class _InlinedLibrary(codegen.JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        own = [str(each) for each in module.global_values if "NumbaEnv" in each.name]
        self._environment = binding.parse_assembly("\n".join(own))
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        """Left to the entry point."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        # Numba looks up the variable for the function's environment at once, so that alone is loaded.
        self._codegen._add_module(self._environment)


class InlinedCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = _InlinedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()
