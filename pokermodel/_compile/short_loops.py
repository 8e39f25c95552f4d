"""Teaching Numba to loop over a `short_range`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from pokermodel._compile.spans import WORD


class _ShortRange(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("short range", types.int64)


@register_model(_ShortRange)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: _ShortRange) -> None:
        super().__init__(manager, kind, [(n, types.EphemeralPointer(types.int64)) for n in ("index", "stop")])


@intrinsic
def short_range(_: Any, stop: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers = context.make_helper(builder, signature.return_type)
        numbers.index = cgutils.alloca_once_value(builder, WORD(0))
        numbers.stop = cgutils.alloca_once_value(builder, values[0])
        return numbers._getvalue()

    return _ShortRange()(types.int64), emit


@lower_builtin("iternext", _ShortRange)
@iternext_impl(RefType.UNTRACKED)
def _next_number(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    numbers = context.make_helper(builder, signature.args[0], value=values[0])
    index, stop = builder.load(numbers.index), builder.load(numbers.stop)
    more = builder.icmp_signed("<", index, stop)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(index)
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), numbers.index)
        builder.store(_disguised(builder, stop), numbers.stop)


def _disguised(builder: Any, number: Any) -> Any:
    """The same number, by way of no instructions. LLVM leaves a loop alone if it cannot count the passes."""
    same = builder.asm(ir.FunctionType(WORD, [WORD]), "", "=r,0", [number], side_effect=False)
    set.update(same.attributes, ("readnone", "nounwind", "willreturn"))  # llvmlite's `add` lacks the last.
    return same
