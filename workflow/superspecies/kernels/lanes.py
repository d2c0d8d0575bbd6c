"""Explicit vectors of eight float64 for numba. LLVM lowers them for whatever CPU it runs on.

Inside a kernel, `Lanes` values support + - * / and comparisons, with each other and with scalars.
`rows(array, i, ...)` points at `array[i, ...]` and reads or writes it as whole vectors, `r[k]`.
Nothing checks bounds: the Python code that calls a kernel checks shapes.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from superspecies.kernels.layout import LANES

# Names for annotations; the values exist only inside compiled code.
Lanes: TypeAlias = Any
Rows: TypeAlias = Any

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INT32 = ir.IntType(32)


class _LlvmType(types.Type):
    def __init__(self, name: str, llvm: ir.Type) -> None:
        self.llvm = llvm
        super().__init__(name)


@register_model(_LlvmType)
class _LlvmModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _LlvmType) -> None:
        super().__init__(manager, numba_type, numba_type.llvm)


_lanes = _LlvmType("lanes", _DOUBLES)
_mask = _LlvmType("mask", ir.VectorType(ir.IntType(1), LANES))
_rows = _LlvmType("rows", _DOUBLES.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT32, LANES)(order))


def _widen(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    """A scalar as a vector; anything else as it is."""
    if isinstance(value_type, _LlvmType):
        return value
    if isinstance(value_type, types.Boolean):
        vector = _mask.llvm
    else:
        vector, value = _DOUBLES, context.cast(builder, value, value_type, types.float64)
    single = builder.insert_element(vector(None), value, _INT32(0))
    return _shuffle(builder, single, single, [0] * LANES)


def _elementwise(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_widen(context, builder, *pair) for pair in pairs))

    return lower


def _define_operator(function: Any, operand: Any, result: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a, b: result if operand in (a, b) else None)
    scalar = types.Boolean if operand is _mask else types.Number
    for pair in ((operand, operand), (operand, scalar), (scalar, operand)):
        lower_builtin(function, *pair)(_elementwise(emit))


def _arithmetic(instruction: str) -> Callable[..., Any]:
    # Fusing a multiply and an add only removes a rounding. Nothing is ever reordered.
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(symbol, a, b)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define_operator(_function, _lanes, _lanes, _arithmetic(_instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define_operator(getattr(operator, _name), _lanes, _mask, _comparison(_symbol))
_define_operator(operator.and_, _mask, _mask, lambda builder, a, b: builder.and_(a, b))
_define_operator(operator.or_, _mask, _mask, lambda builder, a, b: builder.or_(a, b))


@intrinsic
def splat(_: Any, value: Any) -> Any:
    return _lanes(value), _elementwise(lambda builder, a: a)


@intrinsic
def where(_: Any, condition: Any, a: Any, b: Any) -> Any:
    return _lanes(condition, a, b), _elementwise(lambda builder, *abc: builder.select(*abc))


def _pick(symbol: str) -> Callable[..., Any]:
    return _elementwise(
        lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)
    )


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), _pick("<")


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), _pick(">")


@intrinsic
def times_sign(_: Any, value: Any, signed: Any) -> Any:
    """`value`, negated where `signed` is negative. Unlike a product it cannot underflow."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = ir.VectorType(ir.IntType(64), LANES)
        sign = builder.and_(builder.bitcast(b, bits), bits([1 << 63] * LANES))
        return builder.bitcast(builder.xor(builder.bitcast(a, bits), sign), _DOUBLES)

    return _lanes(value, signed), _elementwise(emit)


@intrinsic
def any_lane(_: Any, condition: Any) -> Any:
    def emit(builder: Any, mask: Any) -> Any:
        bits = builder.bitcast(mask, ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(condition), _elementwise(emit)


@intrinsic
def transposed(_: Any, square: Any) -> Any:
    """Swap rows and lanes in a tuple of eight vectors."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = cgutils.unpack_tuple(builder, values[0])
        for bit in (1, 2, 4):
            low = [LANES + i - bit if i & bit else i for i in range(LANES)]
            high = [LANES + i if i & bit else i + bit for i in range(LANES)]
            vectors = [
                _shuffle(builder, vectors[i & ~bit], vectors[i | bit], high if i & bit else low)
                for i in range(LANES)
            ]
        return context.make_tuple(builder, signature.return_type, vectors)

    return square(square), lower


@intrinsic
def rows(_: Any, array: Any, *index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_array(array)(context, builder, values[0])
        address = builder.ptrtoint(view.data, cgutils.intp_t)
        strides = cgutils.unpack_tuple(builder, view.strides)
        for position, stride in zip(
            cgutils.unpack_tuple(builder, values[1]), strides, strict=False
        ):
            address = builder.add(address, builder.mul(position, stride))
        return builder.inttoptr(address, _rows.llvm)

    return _rows(array, types.StarArgTuple([types.intp] * len(index))), lower


@intrinsic
def rows_at(_: Any, address: Any) -> Any:
    return _rows(types.intp), lambda _, builder, __, values: builder.inttoptr(values[0], _rows.llvm)


@intrinsic
def scalar_at(_: Any, address: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(builder.inttoptr(values[0], ir.DoubleType().as_pointer()))

    return types.float64(types.intp), lower


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Ask for a cache line to be brought near. Any address is safe."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        prototype = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        pointer = builder.inttoptr(values[0], cgutils.voidptr_t)
        builder.call(function, [pointer, _INT32(0), _INT32(2), _INT32(1)])  # read, level 2, data

    return types.none(types.intp), lower


type_callable(operator.getitem)(lambda _: lambda r, k: _lanes if r is _rows else None)
type_callable(operator.setitem)(lambda _: lambda r, k, value: types.none if r is _rows else None)


@lower_builtin(operator.getitem, _rows, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(builder.gep(values[0], [values[1]]), align=8)


@lower_builtin(operator.setitem, _rows, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = _widen(context, builder, values[2], signature.args[2])
    builder.store(vector, builder.gep(values[0], [values[1]]), align=8)
    return context.get_dummy_value()
