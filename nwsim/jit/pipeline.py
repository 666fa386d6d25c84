"""Compiling with only the passes that our code needs, which halves the time that it takes.

A kernel has no closures, no `with` and no reference counts. It is not optimised by itself, but only
once it has been linked into a whole function.
"""

from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import compiler, lowering, ssa, transforms, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.ir_utils import build_definitions

from nwsim.jit.inference import RememberingContext

MOST_BLOCKS_INLINED = 20  # of a rare kernel; copying a larger one saves nothing, and takes long


class LinkOnlyLibrary(JITCodeLibrary):
    """It holds one function, and passes on those that it calls without copying them."""

    can_fail = True

    def add_ir_module(self, module: Any) -> None:
        ends = (block.terminator for function in module.functions for block in function.blocks)
        statuses = (getattr(end.return_value, "constant", 1) for end in ends if end.opname == "ret")
        self.can_fail = any(statuses)
        self._final_module = llvm.parse_assembly(str(module))
        self._final_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def with_callees(self) -> list[Any]:
        """Each comes after one that calls it, or the linker would drop it as unused."""
        return [self, *reversed(dict.fromkeys(reversed(self._linking_libraries)))]


class _WholeLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        self._flatten()
        # Our loops are short, so these would only make the code larger, and slower to compile.
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)

    def _flatten(self) -> None:
        """Or LLVM would optimise each kernel anew inside every caller on the way up."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and function.name.startswith("_ZN"):
                function.linkage = "internal"
                # LLVM now may change its arguments, and the loader would hand it to any later
                # code that has a function of the same name.
                function.name += ".internal"
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_always_inliner_pass()
        passes.add_global_dead_code_eliminate_pass()
        builder = llvm.create_pass_builder(self._codegen._tm, llvm.create_pipeline_tuning_options())
        passes.run(self._final_module, builder)
        for function in self._final_module.functions:
            is_rare = function.linkage == llvm.Linkage.internal and "_ZN5nwsim" in function.name
            if is_rare and len(list(function.blocks)) > MOST_BLOCKS_INLINED:
                function.add_function_attribute("noinline")


class _EntryLibrary(_WholeLibrary):
    def _get_module_for_linking(self) -> Any:
        """Only its names, for the cache. It is called by address, and reading its code is slow."""
        parts = (*self._final_module.functions, *self._final_module.global_variables)
        names = (each.name for each in parts if each.name and not each.is_declaration)
        own = (name for name in names if not name.startswith("llvm."))
        module = ir.Module()
        for name in own:
            ir.GlobalVariable(module, ir.IntType(8), name).initializer = ir.IntType(8)(0)
        return llvm.parse_assembly(str(module))


class _PluginLibrary(_WholeLibrary):
    def _optimize_final_module(self) -> None:
        self._flatten()
        JITCodeLibrary._optimize_final_module(self)  # which also prunes reference counts


class _Lower(lowering.Lower):
    def debug_print(self, message: str) -> None:
        pass

    def incref(self, typ: Any, value: Any) -> None:
        pass

    def decref(self, typ: Any, value: Any) -> None:
        pass


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "nwsim_lowering"
    lowering_class = _Lower


@register_pass(mutates_CFG=True, analysis_only=False)
class _SingleAssignments(FunctionPass):
    """Numba's own passes also work out how long each variable lives, which no kernel needs."""

    _name = "nwsim_single_assignments"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state.func_ir.blocks = transforms.canonicalize_cfg(state.func_ir.blocks)
        state.func_ir = ssa.reconstruct_ssa(state.func_ir)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _WithoutPhis(typed_passes.PreLowerStripPhis):
    _name = "nwsim_without_phis"

    def run_pass(self, state: Any) -> bool:
        state.func_ir = self._strip_phi_nodes(state.func_ir)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


class KernelCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        self.state.type_annotation = None
        self.state.typingctx = RememberingContext()
        self.state.targetctx = self.state.targetctx.subtarget(typing_context=self.state.typingctx)
        passes = PassManager("nopython")
        passes._ENFORCING = False  # Numba's checks of its own passes
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.GenericRewrites,
            _SingleAssignments,
            typed_passes.NopythonTypeInference,
            _WithoutPhis,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each, each.name())
        passes.finalize()
        return [passes]


class EntryCompiler(KernelCompiler):
    def define_pipelines(self) -> list[Any]:
        _give_library(self.state, _EntryLibrary)
        return super().define_pipelines()


class PluginCompiler(compiler.Compiler):
    """A user's code may need any of Numba's passes."""

    def define_pipelines(self) -> list[Any]:
        _give_library(self.state, _PluginLibrary)
        return super().define_pipelines()


def _give_library(state: Any, kind: type) -> None:
    state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
    state.library.enable_object_caching()
