"""Compiling users' code so that it computes what Python would or else raises, and so that it can be stopped.

Left alone, Numba lets whole numbers wrap round, answers NaN where `math` raises, and drops the fraction of a
number that is stored in an int field.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding
from llvmlite import ir as llvm
from numba.core import cgutils, compiler, errors, ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import IRProcessing

from pokermodel._compile.intrinsics import emit_heed_stop
from pokermodel._compile.lowering import WORD, SpanType, StructType
from pokermodel._compile.structs import NOT_IN_PLACE, WRITTEN_ARGUMENT

NO_WHOLE_ANSWER = "the answer is not always a whole number"
_TOO_LARGE = (
    "a whole number passed 64 bits, which compiled code cannot hold. Use a float, or remove @compilable"
)
_END = 2.0**63
_LEAST = -(2**63)
_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}


def _to_whole(_: int, number: float) -> None:
    if math.isnan(number):
        raise ValueError("cannot convert float NaN to integer")
    if not -_END <= number < _END:
        raise OverflowError(_TOO_LARGE)


def _change_of_sign(_: int, number: int) -> None:
    if number == _LEAST:
        raise OverflowError(_TOO_LARGE)


def _quotient(_: int, top: int, bottom: int) -> None:
    if top == _LEAST and bottom == -1:
        raise OverflowError(_TOO_LARGE)


def _whole_power(_: int, base: int, exponent: int) -> int:
    """This one also gives the result, since older Numbas round it to a float."""
    if exponent < 0:
        raise ValueError("a whole number to a negative power is a fraction. Make it a float, as in 2.0 ** n")
    if abs(float(base)) <= 1:
        exponent = min(exponent, 2 + exponent % 2)
    if exponent > 1 and not -_END <= math.pow(base, exponent) < _END:
        raise OverflowError(_TOO_LARGE)
    power = 1
    for _ in range(exponent):
        power *= base
    return power


def _right_shift(_: int, number: int, places: int) -> None:
    if not 0 <= places < 64:
        raise ValueError("a shift must be of 0 to 63 places")


def _left_shift(_: int, number: int, places: int) -> None:
    if not 0 <= places < 64:
        raise ValueError("a shift must be of 0 to 63 places")
    if not _LEAST >> places <= number <= ~(_LEAST >> places):
        raise OverflowError(_TOO_LARGE)


def _math(result: float, first: float, last: float) -> None:
    if math.isnan(result) and not (math.isnan(first) or math.isnan(last)):
        raise ValueError("math domain error")
    if math.isinf(result) and math.isfinite(first) and math.isfinite(last):
        if first <= 0 or first == 1:
            raise ValueError("math domain error")
        raise OverflowError("math range error")


_OF_WHOLE_NUMBERS: dict[Any, Callable[..., Any]] = {
    operator.neg: _change_of_sign,
    abs: _change_of_sign,
    operator.floordiv: _quotient,
    operator.pow: _whole_power,
    pow: _whole_power,
    operator.lshift: _left_shift,
    operator.rshift: _right_shift,
}
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)
_WHOLE = (types.int64, types.boolean)


def _check_for(function: Any, result: Any, given: list[Any]) -> Callable[..., Any] | None:
    """The check that follows an operation on numbers. It takes the result, and then the operands."""
    if result == types.int64 and all(kind in _WHOLE for kind in given):
        return _OF_WHOLE_NUMBERS.get(function)
    if result == types.int64 and function in _ROUNDING and given == [types.float64]:
        return _to_whole
    is_math = function in (operator.pow, pow) or getattr(function, "__module__", None) == "math"
    return _math if result == types.float64 and is_math and function is not math.hypot else None


_MOST_BYTES = 500_000  # Half of the smallest usual stack, and room for thousands of calls.
_KEY = "pokermodel_stack_top"  # Under this key, each thread keeps the highest place at which it has recursed.

_allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
_address = _allocate()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_address))
binding.add_symbol(_KEY, _address)


def _emit_depth_check(context: Any, builder: Any) -> None:
    """Raise RecursionError, as Python does, before the stack overflows."""
    module, pointer = builder.module, cgutils.voidptr_t
    key = module.globals.get(_KEY) or llvm.GlobalVariable(module, pointer.pointee, _KEY)
    get = cgutils.get_or_insert_function(module, llvm.FunctionType(pointer, [pointer]), "PyThread_tss_get")
    put = cgutils.get_or_insert_function(
        module, llvm.FunctionType(llvm.IntType(32), [pointer, pointer]), "PyThread_tss_set"
    )
    here = cgutils.alloca_once(builder, pointer.pointee)
    depth = builder.sub(builder.ptrtoint(builder.call(get, [key]), WORD), builder.ptrtoint(here, WORD))
    with cgutils.if_unlikely(builder, builder.icmp_signed("<", depth, WORD(0))):
        builder.call(put, [key, here])
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", depth, WORD(_MOST_BYTES))):
        context.call_conv.return_user_exc(builder, RecursionError, ("maximum recursion depth exceeded",))


def _assignments(blocks: Any) -> list[Any]:
    return [inst for block in blocks.values() for inst in block.find_insts(ir.Assign)]


def _is_unset(value: Any) -> bool:
    return isinstance(value, ir.Expr) and value.op == "null"


class _CheckedLower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        unsure = {inst.target.unversioned_name for inst in _assignments(self.blocks) if _is_unset(inst.value)}
        self._given = build_definitions(self.blocks)  # All that each variable may be given.
        self._is_set = {
            name: cgutils.alloca_once_value(self.builder, cgutils.false_bit)
            for name in sorted(unsure)
            if name.isidentifier()
        }

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        label = next(label for label, other in self.blocks.items() if other is block)
        # Every loop has a jump that does not go forwards.
        self._loops_back = any(target <= label for target in block.terminator.get_targets())

    def lower_inst(self, inst: Any) -> None:
        self._check_variables(inst)
        if isinstance(inst, ir.Jump | ir.Branch) and self._loops_back:
            emit_heed_stop(self.context, self.builder)
        elif isinstance(inst, ir.SetItem):
            self._check_index(inst.target, inst.index, stores=True)
        elif isinstance(inst, ir.SetAttr) and isinstance(record := self._kind(inst.target), StructType):
            held, given = self.fndesc.calltypes[inst].args[1], self._kind(inst.value)
            # A Struct's bool takes any number as true or false, in Python too. An object's keeps the number.
            narrow = _WHOLE if inst.attr in getattr(record.kind, "_object_fields", ()) else [types.int64]
            if held in narrow and isinstance(given, types.Float if held == types.int64 else types.Number):
                wanted = "a float" if isinstance(given, types.Float) else "an int"
                raise errors.TypingError(f"{record.kind.__name__}.{inst.attr} cannot hold {wanted}", self.loc)
        super().lower_inst(inst)

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        if expr.op == "call" and isinstance(self._kind(expr.func), types.RecursiveCall):
            emit_heed_stop(self.context, self.builder)
            _emit_depth_check(self.context, self.builder)
        elif expr.op == "getitem":
            self._check_index(expr.value, expr.index)
        result = super().lower_expr(kind, expr)
        function, operands = self._operation(expr)
        given = [self._kind(operand) for operand in operands]
        if given == [types.boolean]:
            if function is operator.invert:
                raise errors.TypingError("~ does not negate True or False. Use `not`", self.loc)
            if expr.op == "cast" and self.func_ir.func_id.func.__name__ == "act":
                raise errors.TypingError(NO_WHOLE_ANSWER)
        if given and all(isinstance(each, types.Integer | types.Float | types.Boolean) for each in given):
            return self._checked(function, types.unliteral(kind), result, operands)
        return result

    def _check_variables(self, inst: Any) -> None:
        """Numba reads zero from a variable that was set only on some other path."""
        target = inst.target if isinstance(inst, ir.Assign) else None
        read = [variable.unversioned_name for variable in inst.list_vars() if variable is not target]
        if target and (
            _is_unset(inst.value) or (isinstance(inst.value, ir.Var) and read == [target.unversioned_name])
        ):
            return  # Numba's own bookkeeping, where paths join.
        for name in sorted(self._is_set.keys() & set(read)):
            with cgutils.if_unlikely(self.builder, self.builder.not_(self.builder.load(self._is_set[name]))):
                message = f"the variable {name!r} is read before it is set"
                self.context.call_conv.return_user_exc(self.builder, UnboundLocalError, (message,))
        if target and target.unversioned_name in self._is_set:
            self.builder.store(cgutils.true_bit, self._is_set[target.unversioned_name])

    def _check_index(self, items: Any, index: Any, *, stores: bool = False) -> None:
        """In a field among a record's `_indices`, -1 means "none", and so is not the last item.

        The same goes for a helper that is handed a span and the place to write, which may be such a field.
        """
        if self._kind(index) != types.int64 or isinstance(self._kind(items), types.DictType):
            return
        is_handed = stores and isinstance(self._kind(items), SpanType) and items.name in self.fndesc.args
        sources, given = [index], dict(self._given)
        for source in sources:  # The list grows as it is read.
            if isinstance(source, ir.Var):
                sources += given.pop(source.name, [])
            elif (is_handed and isinstance(source, ir.Arg)) or self._is_index_field(source):
                negative = cgutils.is_neg_int(self.builder, self.loadvar(index.name))
                with cgutils.if_unlikely(self.builder, negative):
                    self.context.call_conv.return_user_exc(self.builder, IndexError, ("invalid index",))
                return

    def _is_index_field(self, value: Any) -> bool:
        if not (isinstance(value, ir.Expr) and value.op == "getattr"):
            return False
        record = self._kind(value.value)
        return isinstance(record, StructType) and value.attr in getattr(record.kind, "_indices", ())

    def _kind(self, variable: Any) -> Any:
        return types.unliteral(self.typeof(variable.name))

    def _operation(self, expr: Any) -> tuple[Any, list[Any]]:
        if expr.op in ("binop", "inplace_binop"):
            return expr.fn if expr.op == "binop" else expr.immutable_fn, [expr.lhs, expr.rhs]
        if expr.op in ("unary", "cast"):
            return expr.fn if expr.op == "unary" else None, [expr.value]
        if expr.op == "call" and isinstance(called := self.typeof(expr.func.name), types.Function):
            return called.typing_key, list(expr.args)
        return None, []

    def _checked(self, function: Any, kind: Any, result: Any, operands: list[Any]) -> Any:
        context, builder, given = self.context, self.builder, [self._kind(each) for each in operands]

        def values(wanted: Any) -> list[Any]:
            return [
                context.cast(builder, self.loadvar(v.name), self.typeof(v.name), wanted) for v in operands
            ]

        if function in _OVERFLOWING and kind == types.int64:
            outcome = getattr(builder, f"{_OVERFLOWING[function]}_with_overflow")(*values(kind))
            with cgutils.if_unlikely(builder, builder.extract_value(outcome, 1)):
                context.call_conv.return_user_exc(builder, OverflowError, (_TOO_LARGE,))
        elif check := _check_for(function, kind, given):
            wanted = types.float64 if check is _to_whole else kind
            numbers = values(wanted)
            numbers = [numbers[0], numbers[-1]] if check is _math else numbers
            signature = (kind if check is _whole_power else types.none)(kind, *[wanted] * len(numbers))
            answer = context.compile_internal(builder, check, signature, [result, *numbers])
            return answer if check is _whole_power else result
        return result


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):
    _name = "pokermodel_checked_lowering"
    lowering_class = _CheckedLower


@register_pass(mutates_CFG=False, analysis_only=True)
class _FixedArgument(FunctionPass):
    """A rule's array cannot be assigned to. This comes early, since Numba drops unused assignments."""

    _name = "pokermodel_fixed_argument"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        place = WRITTEN_ARGUMENT.get(state.func_id.func.__name__, len(state.args))
        if place < len(state.args) and isinstance(state.args[place], SpanType):
            name = state.func_ir.arg_names[place]
            for inst in _assignments(state.func_ir.blocks):
                if inst.target.unversioned_name == name and not isinstance(inst.value, ir.Arg):
                    value = guard(get_definition, state.func_ir, inst.value)
                    if getattr(value, "op", "") != "inplace_binop":
                        raise errors.TypingError(NOT_IN_PLACE.format(name), inst.loc)
        return False


class CheckedCompiler(compiler.CompilerBase):
    """Numba's usual steps, with the checks added as the last of them writes machine code."""

    def define_pipelines(self) -> list[Any]:
        steps = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        place = [step for step, _ in steps.passes].index(NativeLowering)
        steps.passes[place] = (_CheckedLowering, "checked lowering")
        steps.add_pass_after(_FixedArgument, IRProcessing)
        steps.finalize()
        return [steps]
