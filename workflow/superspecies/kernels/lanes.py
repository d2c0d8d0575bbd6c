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

GANG = 4  # tiles that `gang_rows` handles at once
_INT32 = ir.IntType(32)
_POINTER = ir.VectorType(ir.DoubleType(), LANES).as_pointer()


class _LlvmType(types.Type):
    def __init__(self, llvm: ir.Type) -> None:
        self.llvm = llvm
        super().__init__(f"{type(self).__name__}({llvm})")


class _Vector(_LlvmType):
    """Of float64, or of the booleans that comparing them gives."""


class _Pointers(_LlvmType):
    """To one tile's rows, or to those of each tile in a gang."""


@register_model(_Vector)
@register_model(_Pointers)
class _LlvmModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _LlvmType) -> None:
        super().__init__(manager, numba_type, numba_type.llvm)


def _vector(count: int, element: ir.Type = ir.DoubleType()) -> _Vector:  # noqa: B008
    return _Vector(ir.VectorType(element, count))


def _width(*operands: Any) -> int:
    """Lanes in the vector operands, or 0 if there are none or they differ."""
    widths = {operand.llvm.count for operand in operands if isinstance(operand, _Vector)}
    return widths.pop() if len(widths) == 1 else 0


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT32, len(order))(order))


def _widen(context: Any, builder: Any, value: Any, value_type: Any, width: int) -> Any:
    """A scalar as a vector; a vector as it is."""
    if isinstance(value_type, _Vector):
        return value
    value = context.cast(builder, value, value_type, types.float64)
    single = builder.insert_element(_vector(width).llvm(None), value, _INT32(0))
    return _shuffle(builder, single, single, [0] * width)


def _elementwise(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        width = _width(signature.return_type, *signature.args)
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_widen(context, builder, *pair, width) for pair in pairs))

    return lower


def _define_operator(function: Any, result: ir.Type, emit: Callable[..., Any]) -> None:
    def result_type(a: Any, b: Any) -> Any:
        return _vector(_width(a, b), result) if _width(a, b) else None

    type_callable(function)(lambda _: result_type)
    for pair in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
        lower_builtin(function, *pair)(_elementwise(emit))


def _arithmetic(instruction: str) -> Callable[..., Any]:
    # Fusing a multiply and an add only removes a rounding. Nothing is ever reordered.
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(symbol, a, b)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define_operator(_function, ir.DoubleType(), _arithmetic(_instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define_operator(getattr(operator, _name), ir.IntType(1), _comparison(_symbol))


@intrinsic
def splat(_: Any, value: Any) -> Any:
    return _vector(LANES)(value), _elementwise(lambda builder, a: a)


@intrinsic
def gang_splat(_: Any, value: Any) -> Any:
    return _vector(GANG * LANES)(value), _elementwise(lambda builder, a: a)


@intrinsic
def where(_: Any, condition: Any, a: Any, b: Any) -> Any:
    signature = _vector(_width(condition))(condition, a, b)
    return signature, _elementwise(lambda builder, *operands: builder.select(*operands))


def _pick(symbol: str) -> Callable[..., Any]:
    return _elementwise(
        lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)
    )


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _vector(_width(a, b))(a, b), _pick("<")


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _vector(_width(a, b))(a, b), _pick(">")


@intrinsic
def times_sign(_: Any, value: Any, signed: Any) -> Any:
    """`value`, negated where `signed` is negative. Unlike a product it cannot underflow."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = ir.VectorType(ir.IntType(64), a.type.count)
        sign = builder.and_(builder.bitcast(b, bits), bits([1 << 63] * bits.count))
        return builder.bitcast(builder.xor(builder.bitcast(a, bits), sign), a.type)

    return value(value, signed), _elementwise(emit)


@intrinsic
def any_lane(_: Any, condition: Any) -> Any:
    def emit(builder: Any, mask: Any) -> Any:
        bits = builder.bitcast(mask, ir.IntType(mask.type.count))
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


def _pointers(count: int) -> _Pointers:
    return _Pointers(ir.ArrayType(_POINTER, count))


def _point(builder: Any, addresses: list[Any]) -> Any:
    return cgutils.pack_array(builder, [builder.inttoptr(a, _POINTER) for a in addresses])


def _address(builder: Any, view: Any, index: list[Any]) -> Any:
    address = builder.ptrtoint(view.data, cgutils.intp_t)
    for position, stride in zip(index, cgutils.unpack_tuple(builder, view.strides), strict=False):
        address = builder.add(address, builder.mul(position, stride))
    return address


@intrinsic
def rows(_: Any, array: Any, *index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_array(array)(context, builder, values[0])
        return _point(builder, [_address(builder, view, cgutils.unpack_tuple(builder, values[1]))])

    return _pointers(1)(array, types.StarArgTuple([types.intp] * len(index))), lower


@intrinsic
def gang_rows(_: Any, array: Any, first: Any) -> Any:
    """Like `rows`, but each row spans GANG tiles from `first` on, which spreads the cost of short
    loops. Past the end the last tile repeats; it is then given the same values several times."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_array(array)(context, builder, values[0])
        count = builder.extract_value(view.shape, 0)
        last = builder.sub(count, count.type(1))
        tiles = [builder.add(values[1], count.type(i)) for i in range(GANG)]
        tiles = [builder.select(builder.icmp_signed("<", t, count), t, last) for t in tiles]
        return _point(builder, [_address(builder, view, [tile]) for tile in tiles])

    return _pointers(GANG)(array, types.intp), lower


@intrinsic
def rows_at(_: Any, address: Any) -> Any:
    return _pointers(1)(types.intp), lambda _, builder, __, values: _point(builder, values)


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


def _row_type(pointers: Any, row: Any) -> Any:
    return _vector(pointers.llvm.count * LANES) if isinstance(pointers, _Pointers) else None


type_callable(operator.getitem)(lambda _: _row_type)
type_callable(operator.setitem)(lambda _: lambda r, k, value: _row_type(r, k) and types.none)


def _row_pointers(builder: Any, pointers: Any, row: Any) -> list[Any]:
    return [builder.gep(pointer, [row]) for pointer in cgutils.unpack_tuple(builder, pointers)]


@lower_builtin(operator.getitem, _Pointers, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    parts = [builder.load(pointer, align=8) for pointer in _row_pointers(builder, *values)]
    while len(parts) > 1:
        joined = list(range(2 * parts[0].type.count))
        parts = [_shuffle(builder, parts[i], parts[i + 1], joined) for i in range(0, len(parts), 2)]
    return parts[0]


@lower_builtin(operator.setitem, _Pointers, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointers = _row_pointers(builder, *values[:2])
    vector = _widen(context, builder, values[2], signature.args[2], len(pointers) * LANES)
    for i, pointer in enumerate(pointers):
        part = _shuffle(builder, vector, vector, list(range(i * LANES, (i + 1) * LANES)))
        builder.store(part, pointer, align=8)
    return context.get_dummy_value()
