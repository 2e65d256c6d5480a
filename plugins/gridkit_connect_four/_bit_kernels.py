"""What the compiled searches share. Boards are as in `_bitboard`, in signed 64-bit integers."""

from collections.abc import Callable
from typing import Any

import numba.extending
import numpy as np
from llvmlite import ir

from gridkit.compiled.kernels import inline, kernel

intrinsic: Callable[[Any], Callable[..., int]] = numba.extending.intrinsic


@inline
def add(a: int, b: int) -> Any:
    """A sum that may carry into the sign bit, which a signed sum must not."""
    return np.int64(np.uint64(a) + np.uint64(b))


@inline
def multiply(a: int, b: int) -> Any:
    """A product that wraps."""
    return np.int64(np.uint64(a) * np.uint64(b))


@intrinsic
def _prefetch_address(_: Any, __: Any) -> Any:
    def build(_: Any, builder: Any, __: Any, args: Any) -> None:
        address = builder.inttoptr(args[0], ir.IntType(8).as_pointer())
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, int32(0), int32(3), int32(1)])

    return numba.void(numba.int64), build


@inline
def prefetch(words: Any, index: int) -> None:
    """Start to bring an element of an array of 64-bit words into the cache."""
    _prefetch_address(np.int64(words.ctypes.data) + 8 * index)


@inline
def _three_of_four(discs: int, step: int) -> int:
    up, down = discs << step, discs >> step
    two_before = up & (discs << 2 * step) & ((discs << 3 * step) | down)
    two_after = down & (discs >> 2 * step) & ((discs >> 3 * step) | up)
    return two_before | two_after


@inline
def _four(discs: int, step: int) -> int:
    pairs = discs & (discs >> step)
    return pairs & (pairs >> 2 * step)


@kernel
def _threats_of_any_length(discs: int, rows: int, connect: int) -> int:
    found = 0
    for step in (1, rows, rows + 1, rows + 2):
        for gap in range(connect):
            before = after = -1
            for _ in range(gap):
                before = (before & discs) << step
            for _ in range(connect - 1 - gap):
                after = (after & discs) >> step
            found |= before & after
    return found


@inline
def threats(discs: int, rows: int, connect: int) -> int:
    """The cells that would complete a line, with those taken or off the board left in."""
    if connect != 4 or rows > 18:  # Three steps on a taller board would be a shift past 63.
        return _threats_of_any_length(discs, rows, connect)
    found = ((discs << 1) & (discs << 2) & (discs << 3)) | _three_of_four(discs, rows)
    return found | _three_of_four(discs, rows + 1) | _three_of_four(discs, rows + 2)


@inline
def has_line(discs: int, rows: int, connect: int) -> bool:
    if connect != 4 or rows > 18:
        return _threats_of_any_length(discs, rows, connect) & discs != 0
    found = _four(discs, 1) | _four(discs, rows) | _four(discs, rows + 1) | _four(discs, rows + 2)
    return found != 0


@inline
def safe_moves(open_cells: int, danger: int) -> int:
    """The moves that do not let the opponent, whose threats are `danger`, win at once."""
    forced = open_cells & danger
    if forced:
        open_cells = 0 if forced & (forced - 1) else forced
    return open_cells & ~(danger >> 1)
