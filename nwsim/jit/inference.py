"""Type inference that remembers its answers.

For every `+` and every index, Numba would try each of its many definitions anew, several times.
"""

import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numba import types
from numba.core import errors
from numba.core.registry import cpu_target
from numba.core.typing.context import Context
from numba.cpython.builtins import do_minmax
from numba.extending import lower_builtin, models, register_model

# Numba would compile a function for each mix of numbers that these are given.
_EXTREMES = {min: operator.lt, max: operator.gt}


class _Function(types.Function):
    def __init__(self, templates: Any) -> None:
        super().__init__(templates)
        self._answers: dict[object, Any] = {}

    def get_call_type(self, context: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return super().get_call_type(context, args, keywords)
        if (args := tuple(args)) not in self._answers:
            try:
                self._answers[args] = self._worked_out(context, args)
            except errors.TypingError as error:
                self._answers[args] = str(error)
        if isinstance(answer := self._answers[args], str):
            raise errors.TypingError(answer)
        return answer

    def _worked_out(self, context: Any, args: tuple[Any, ...]) -> Any:
        are_numbers = all(isinstance(each, types.Integer | types.Float) for each in args)
        if self.typing_key not in _EXTREMES or len(args) < 2 or not are_numbers:
            return super().get_call_type(context, args, {})
        args = tuple(map(types.unliteral, args))
        self._impl_keys[args] = f"nwsim.{self.typing_key.__name__}"
        return context.unify_types(*args)(*args)


register_model(_Function)(models.OpaqueModel)


def _extreme(compare: Callable[..., Any], context: Any, builder: Any, call: Any, args: Any) -> Any:
    return do_minmax(context, builder, call.args, args, compare)


for _function, _compare in _EXTREMES.items():
    lower_builtin(f"nwsim.{_function.__name__}", types.VarArg(types.Number))(
        partial(_extreme, _compare)
    )

_remembering = cache(_Function)


class RememberingContext(Context):
    """It knows all that Numba's own context does, which stays as it is for other code."""

    def __init__(self) -> None:
        self.__dict__ = vars(cpu_target.typing_context)

    def resolve_value_type(self, value: Any) -> Any:
        found = super().resolve_value_type(value)
        return _remembering(found.templates) if type(found) is types.Function else found

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        if isinstance(function, _Function):
            return function.get_call_type(self, args, keywords)
        return super().resolve_function_type(function, args, keywords)
