"""Decorators and intrinsics for compiling inner loops with numba."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

Array = NDArray[Any]
Integer = Any
"""An integer in compiled code, whose width and signedness numba infers."""

PREFETCH_DISTANCE = 24
"""The number of loop iterations between prefetching an element and using it."""


def jit[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` with numba, and cache the machine code on disk.

    Compiled functions that call each other must be in one file: a caller's disk cache is not
    invalidated when a callee in another file changes.
    """
    return _compile_with_cache(function)


def no_alloc_jit[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` like `jit`, but without reference counting. It must not allocate.

    Reference counts are atomic, and dominate the run time of a function that several threads call
    once per sentence.
    """
    return _compile_with_cache(function, _nrt=False)


def inline_jit[Function: Callable[..., Any]](function: Function) -> Function:
    """Inline `function` into its `no_alloc_jit` callers, so that calls have no overhead.

    Called from Python, it runs uncompiled.
    """
    return register_jitable(_nrt=False, error_model="numpy", forceinline=True)(function)


def _compile_with_cache[Function: Callable[..., Any]](
    function: Function, **options: Any
) -> Function:
    """Compile `function` like numba's `cache=True`, but skip caching on a read-only or
    full disk.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # no cache directory is writable
        dispatcher._cache = _OptionalCache(function)
    _reuse_code_for_read_only_arrays(dispatcher)
    return dispatcher


def _reuse_code_for_read_only_arrays(dispatcher: Any) -> None:
    """Make `dispatcher` run one compiled version for read-only and writable arguments.

    numba types the two differently, and would compile every combination that occurs. The machine
    code is the same, so a signature with read-only arrays is registered as an alias of the
    writable one. As a result, numba does not stop a compiled loop from writing to such an array.
    """
    compile_for_args, lock = dispatcher._compile_for_args, threading.Lock()
    aliases = set[tuple[Any, ...]]()

    def compile_for_writable_args(*args: Any) -> Any:
        signature = tuple(map(dispatcher.typeof_pyval, args))
        writable_signature = tuple(map(_to_writable_type, signature))
        if signature == writable_signature:
            return compile_for_args(*args)
        entry_point = dispatcher.compile(writable_signature)
        with lock:  # a signature that is inserted twice is ambiguous
            if signature not in aliases:
                aliases.add(signature)
                dispatcher._insert(
                    [numba_type._code for numba_type in signature], entry_point, False
                )
        return entry_point

    dispatcher._compile_for_args = compile_for_writable_args


def _to_writable_type(numba_type: Any) -> Any:
    if isinstance(numba_type, types.Array):
        return numba_type.copy(readonly=False)
    if isinstance(numba_type, types.BaseTuple):
        members = [_to_writable_type(member) for member in cast(Any, numba_type)]
        return types.BaseTuple.from_types(members, getattr(numba_type, "instance_class", None))
    return numba_type


class _OptionalCache(FunctionCache):
    """A numba disk cache that ignores write errors."""

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            # The index is written first, and may now point at the code of an earlier version.
            with suppress(OSError):
                Path(self._cache_file._index_path).unlink()


def _define_prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        view = context.make_array(array)(context, builder, arguments[0])
        row = context.cast(builder, arguments[1], index, numba.intp)
        indices = [row, *[row.type(0)] * (array.ndim - 1)]
        pointer = cgutils.get_item_pointer(context, builder, array, view, indices)
        address, int32 = builder.bitcast(pointer, cgutils.voidptr_t), ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], function_type)
        builder.call(function, [address, int32(0), int32(3), int32(1)])  # read, all caches

    return numba.void(array, index), generate_code


prefetch = cast(Callable[[Array, Any], None], intrinsic(_define_prefetch))
"""In compiled code, `prefetch(array, index)` starts loading `array[index]` without blocking.

The arrays of a large corpus far exceed the CPU cache, so cache misses would dominate run time.
"""
