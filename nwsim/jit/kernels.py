"""Kernels: functions that compiled code can call, and that stay plain Python for everyone else.

`numba.extending.register_jitable` does that too, but it optimises and emits every function on its
own and then again inside each caller, which nearly doubles the first compile. A kernel is only
linked in, takes its types from its annotations, and checks bounds if its caller does. It cannot
allocate, and does not check for division by zero.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

from numba import types
from numba.core import cgutils, compiler, event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, register_jitable, type_callable

from nwsim.jit.cache import OnStart
from nwsim.jit.pipeline import KernelCompiler, LinkOnlyLibrary

Function = TypeVar("Function", bound=Callable[..., Any])

_TYPES = {
    None: types.none,
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    tuple[int, int]: types.UniTuple(types.int64, 2),
}
_untaught: list[tuple[Any, ...]] = []  # Numba hears of them only once it has something to compile


def kernel(function: Function) -> Function:
    _register(function, linked_call(function, inline=True))
    return function


def rare_kernel(function: Function) -> Function:
    """A kernel that may be called rather than copied into its callers, which keeps them small.

    It may call itself directly. Unlike Numba's own recursion, that is safe to cache.
    """
    _register(function, linked_call(function, inline=False))
    return function


def inferred_kernel(function: Function) -> Function:
    """For a function that returns an array or a struct, whose type only Numba can infer."""
    vars(function)["compiled_as"] = "inferred"
    register_jitable(function)
    return function


def hook(struct: Any, listener: Callable[..., None]) -> Callable[[Function], Function]:
    """Makes a function call `listener` if its first argument is this struct, and else vanish."""
    call_listener = linked_call(listener, inline=False)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        if call.args[0].fields == struct.FIELDS:
            return call_listener(context, builder, call, args)
        return context.get_dummy_value()

    def register(function: Function) -> Function:
        @wraps(function)
        def plain(first: object, *others: object) -> None:
            if isinstance(first, struct):
                listener(first, *others)

        _register(plain, lower)
        return cast(Function, plain)

    return register


def lowered(lower: Callable[..., Any], result: Any = None) -> Callable[[Function], Function]:
    """Compiles a function as the LLVM that `lower(context, builder, call, args)` emits."""

    def register(function: Function) -> Function:
        _register(function, lower, result)
        return function

    return register


def instruction(generate: Callable[..., Any], result: Any = None) -> Callable[[Function], Function]:
    """As `lowered`, for a function of integers. `generate` takes the builder and the arguments."""
    return lowered(lambda context, builder, call, args: generate(builder, *args), result)


plain_only = lowered(lambda context, builder, call, args: context.get_dummy_value())


def is_known_to_numba(function: object) -> bool:
    with global_compiler_lock:
        _teach_all()
        cpu_target.target_context.refresh()
    try:
        cpu_target.typing_context.resolve_value_type(function)
    except ValueError:
        return False
    return True


def _register(function: Callable[..., Any], lower: Callable[..., Any], result: Any = None) -> None:
    hints = function.__annotations__
    returned = result or _TYPES[hints["return"]]
    numbers = {name: str(_TYPES[hint]) for name, hint in hints.items() if hint in _TYPES}
    vars(function)["compiled_as"] = str(numbers), returned, lower  # for `digests`
    _untaught.append((function, lower, returned))


def _teach_all() -> None:
    while _untaught:
        _teach(*_untaught.pop())


event.register("numba:compile", OnStart(_teach_all))


def _teach(function: Callable[..., Any], lower: Callable[..., Any], returned: Any) -> None:
    signature = inspect.signature(function)
    declared = [_TYPES.get(parameter.annotation) for parameter in signature.parameters.values()]

    def typer(*args: Any, **keywords: Any) -> Any:
        given = signature.bind(*args, **keywords).args
        pairs = list(zip(declared, given, strict=True))
        if all(wanted is None or _converts(actual, wanted) for wanted, actual in pairs):
            return returned(*(wanted or actual for wanted, actual in pairs))
        return None

    typer.__signature__ = signature  # type: ignore[attr-defined]
    type_callable(function)(lambda context: typer)
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _converts(actual: Any, wanted: Any) -> bool:
    """A float is never silently cut to a whole number: plain Python would not do that."""
    whole = isinstance(actual, types.Integer | types.Boolean)
    return whole or (isinstance(actual, types.Float) and wanted == types.float64)


def linked_call(function: Callable[..., Any], inline: bool) -> Callable[..., Any]:
    under_way: list[Any] = []

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        if under_way:
            return call_function(context, builder, builder.function, call, args)
        checked = bool(context.enable_boundscheck)
        under_way.append(call)
        try:
            compiled = _compile(function, call.args, call.return_type, inline, checked)
        finally:
            under_way.pop()
        context.add_linking_libs(compiled.library.with_callees())
        if compiled.library.can_fail:
            return context.call_internal(builder, compiled.fndesc, call, args)
        return _sure_call(context, builder, compiled.fndesc, call, args)

    return lower


def _sure_call(context: Any, builder: Any, described: Any, call: Any, args: Any) -> Any:
    """Without the twenty instructions that would pass on an exception."""
    function = context.declare_function(builder.module, described)
    result_type, exception_type = function.function_type.args[:2]
    result = cgutils.alloca_once(builder, result_type.pointee)
    given = context.get_arg_packer(call.args).as_arguments(builder, args)
    builder.call(function, [result, exception_type(None), *given])
    return context.get_returned_value(builder, call.return_type, builder.load(result))


def call_function(context: Any, builder: Any, function: Any, call: Any, args: Any) -> Any:
    convention = context.call_conv
    status, result = convention.call_function(builder, function, call.return_type, call.args, args)
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return result


@cache
def _compile(function: Any, args: Any, returned: Any, inline: bool, checked: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline, flags.boundscheck, flags.nrt = inline, checked, False
    flags.error_model = "numpy"
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = LinkOnlyLibrary(target.codegen(), function.__qualname__)
    return KernelCompiler(typing, target, library, args, returned, flags, {}).compile_extra(
        function
    )
