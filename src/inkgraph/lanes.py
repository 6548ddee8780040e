"""Sixteen float32 values as one number, inside numba kernels.

A symbol has a few dozen pieces, and LLVM does not vectorise loops that short. `Lanes` is LLVM's own
vector type, which it lowers to whatever the processor has. It takes `+ - * /`, `min` and `max`,
with other lanes or with numbers. Rows are padded to whole lanes, since bounds are checked only
under `NUMBA_BOUNDSCHECK=1`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

intrinsic: Any = extending.intrinsic  # its annotations describe the compiler's call, not a kernel's

WIDTH = 16
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)
MOST_TAGS = 4096
_TAG_MASK = MOST_TAGS - 1  # a tag replaces the lowest bits of a value
_FLAGS = ("contract", "nnan", "nsz")


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


Lanes = LanesType()


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic of `emit(builder, *operands)`. Numbers arrive spread over all lanes."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = cgutils.unpack_tuple(builder, arguments[0])
            return emit(builder, *_spread_all(context, builder, operands, signature.args[0]))

        def typed(typing: Any, *operands: Any) -> Any:
            return result(types.StarArgTuple.from_types(operands)), generate

        return intrinsic(typed)

    return define


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(_INTEGERS, order))


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == Lanes:
        return value
    return _repeat(builder, context.cast(builder, value, kind, types.float32))


def _repeat(builder: Any, number: Any) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, WIDTH), None)
    return _shuffle(builder, builder.insert_element(empty, number, ir.IntType(32)(0)), [0] * WIDTH)


def _spread_all(context: Any, builder: Any, values: Any, kinds: Any) -> list[Any]:
    return [_spread(context, builder, *pair) for pair in zip(values, kinds, strict=True)]


def _pointer(context: Any, builder: Any, kinds: Any, values: Any, count: int = WIDTH) -> Any:
    """The address of `count` floats from `table[row, column]`, the first three of `values`."""
    row, column = (context.cast(builder, values[i], kinds[i], types.intp) for i in (1, 2))
    array = context.make_array(kinds[0])(context, builder, values[0])
    if context.enable_boundscheck:
        rows, columns = cgutils.unpack_tuple(builder, array.shape)
        last = builder.add(column, cgutils.intp_t(count - 1))
        for index, size in ((row, rows), (column, columns), (last, columns)):
            cgutils.do_boundscheck(context, builder, index, size)
    return cgutils.get_item_pointer(context, builder, kinds[0], array, [row, column])


def _lanes_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    first = _pointer(context, builder, signature.args, arguments)
    return builder.bitcast(first, _FLOATS.as_pointer())


def new_table(rows: int, columns: int) -> np.ndarray:
    """An empty float32 table that starts on a cache line, so that no load straddles two."""
    buffer = np.empty(rows * columns + WIDTH, np.float32)
    skip = -buffer.__array_interface__["data"][0] // 4 % WIDTH
    return buffer[skip : skip + rows * columns].reshape(rows, columns)


@intrinsic
def load(typing: Any, table: Any, row: Any, column: Any) -> Any:
    """`table[row, column : column + WIDTH]` of a C-contiguous float32 table."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_lanes_at(context, builder, signature, arguments), align=4, typ=_FLOATS)

    return Lanes(table, row, column), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, column: Any, values: Any) -> Any:
    """`table[row, column : column + WIDTH] = values`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _spread(context, builder, arguments[3], signature.args[3])
        builder.store(vector, _lanes_at(context, builder, signature, arguments), align=4)

    return types.void(table, row, column, values), generate


def _least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _most(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _fold(builder: Any, vector: Any, combine: Callable[..., Any]) -> Any:
    for step in (8, 4, 2, 1):
        vector = combine(
            builder, vector, _shuffle(builder, vector, [i ^ step for i in range(WIDTH)])
        )
    return builder.extract_element(vector, ir.IntType(32)(0))


@_operation(Lanes)
def spread(builder: Any, number: Any) -> Any:
    """The same number in every lane."""
    return number


@_operation(Lanes)
def counting(builder: Any, first: Any) -> Any:
    """first, first + 1, ..., first + 15."""
    return builder.fadd(first, ir.Constant(_FLOATS, [float(i) for i in range(WIDTH)]))


@_operation(Lanes)
def root(builder: Any, values: Any) -> Any:
    """The square root of each lane."""
    kind = ir.FunctionType(_FLOATS, [_FLOATS])
    sqrt = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32")
    return builder.call(sqrt, [values])


@_operation(types.float32)
def total(builder: Any, values: Any) -> Any:
    """The sum of the lanes."""
    return _fold(builder, values, ir.IRBuilder.fadd)


@_operation(types.float32)
def least(builder: Any, values: Any) -> Any:
    """The smallest of the lanes."""
    return _fold(builder, values, _least)


def _masked(builder: Any, values: Any, mask: int) -> Any:
    return builder.and_(builder.bitcast(values, _INTEGERS), _INTEGERS([mask] * WIDTH))


def _tagger(steps: list[int]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = context.cast(builder, arguments[1], signature.args[1], types.int32)
        tags = builder.add(_repeat(builder, first), _INTEGERS(steps))
        return builder.bitcast(
            builder.or_(_masked(builder, arguments[0], ~_TAG_MASK), tags), _FLOATS
        )

    return intrinsic(lambda typing, values, first: (Lanes(values, first), generate))


# Values that carry a number below MOST_TAGS, so that a minimum also says where it was.
tagged = _tagger([0] * WIDTH)  # the same number in every lane
tagged_in_turn = _tagger(list(range(WIDTH)))  # first, first + 1, ...


@_operation(Lanes)
def untagged(builder: Any, values: Any) -> Any:
    """Tagged values without their tags."""
    return builder.bitcast(_masked(builder, values, ~_TAG_MASK), _FLOATS)


@_operation(types.uint32)
def tag(builder: Any, value: Any) -> Any:
    """The number that one tagged value carries."""
    return builder.extract_element(_masked(builder, value, _TAG_MASK), ir.IntType(32)(0))


def tags_of(values: np.ndarray) -> np.ndarray:
    """The numbers that an array of tagged values carries, outside a kernel."""
    return (values.view(np.int32) & _TAG_MASK).astype(int)


@intrinsic
def gather(typing: Any, table: Any, row: Any, values: Any) -> Any:
    """`table[row, tag]` for the tag in each lane of `values`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kinds = (*signature.args[:2], types.uint32)
        tags, result = _masked(builder, arguments[2], _TAG_MASK), ir.Constant(_FLOATS, None)
        for lane in map(ir.IntType(32), range(WIDTH)):
            place = (*arguments[:2], builder.extract_element(tags, lane))
            item = builder.load(_pointer(context, builder, kinds, place, 1))
            result = builder.insert_element(result, item, lane)
        return result

    return Lanes(table, row, values), generate


def _teach(functions: list[Any], emit: Callable[..., Any]) -> None:
    """Make built-in functions of two arguments work on lanes."""

    def typer(context: Any) -> Any:
        return lambda a, b: Lanes if Lanes in (a, b) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, *_spread_all(context, builder, arguments, signature.args))

    for function in functions:
        type_callable(function)(typer)
        for operands in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
            lower_builtin(function, *operands)(generate)


_teach([operator.add, operator.iadd], lambda builder, a, b: builder.fadd(a, b, flags=_FLAGS))
_teach([operator.sub, operator.isub], lambda builder, a, b: builder.fsub(a, b, flags=_FLAGS))
_teach([operator.mul, operator.imul], lambda builder, a, b: builder.fmul(a, b, flags=_FLAGS))
_teach([operator.truediv], lambda builder, a, b: builder.fdiv(a, b, flags=_FLAGS))
_teach([min], _least)
_teach([max], _most)
