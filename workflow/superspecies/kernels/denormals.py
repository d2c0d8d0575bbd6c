"""Treating values below 2e-308 as zero, inside a kernel.

The far tails of plumes reach that range, where x86 processors slow down, some of them many times.
Other processors do not, and there these functions do nothing.
"""

import platform
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
_FLUSH_BITS = 0x8040  # of the MXCSR register: flush results, and read inputs, as zero
_INT32 = ir.IntType(32)


def _access_register(builder: Any, instruction: str, value: Any) -> Any:
    slot = cgutils.alloca_once(builder, _INT32)
    builder.store(value, slot)
    if _IS_X86:
        prototype = ir.FunctionType(ir.VoidType(), [slot.type])
        name = f"llvm.x86.sse.{instruction}"
        builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), [slot])
    return builder.load(slot)


@intrinsic
def flush_denormals(_: Any) -> Any:
    """Returns the thread's earlier mode, which the kernel must pass to `restore_denormals`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mode = _access_register(builder, "stmxcsr", _INT32(0))
        _access_register(builder, "ldmxcsr", builder.or_(mode, _INT32(_FLUSH_BITS)))
        return mode

    return types.int32(), lower


@intrinsic
def restore_denormals(_: Any, mode: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _access_register(builder, "ldmxcsr", values[0])

    return types.none(types.int32), lower
