"""Narrowing on packed candidates.

All the candidates of a grid are the bits of one integer, the state. Each unknown has a field in it:

    r1c3  r1c2  r1c1
     11    10    01      r1c1 is unshaded, r1c2 is shaded, and r1c3 may be either

A field of digits has one more bit on top, which is never set. A subtraction from every field at
once can borrow from it, and leave the next field alone.

A remover is a function from the bits that a constraint reads to those that it rules out.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

BROKEN = -1
"""What a constraint removes when it cannot be met."""

Remover: TypeAlias = Callable[[int], int]
Narrower: TypeAlias = Callable[[tuple[int, ...]], Sequence[int] | None]
"""From each unknown's candidates to those that a constraint leaves; `None` if it is broken."""


class Fields(NamedTuple):
    """Where the unknowns of one constraint lie in the state."""

    width: int
    offsets: list[int]
    lowest: int
    """The lowest bit of each."""
    domains: tuple[int, ...]


def unpacking(narrow: Narrower, fields: Fields) -> Remover:
    """The remover for a function that takes each unknown's candidates as a mask of its own."""
    offsets, field = fields.offsets, (1 << fields.width) - 1

    def remove(bits: int) -> int:
        masks = tuple([bits >> offset & field for offset in offsets])
        if 0 in masks or (left := narrow(masks)) is None:
            return BROKEN
        removed = 0
        for mask, kept, offset in zip(masks, left, offsets):  # noqa: B905
            if mask != kept:
                removed |= (mask ^ kept) << offset
        return removed

    return remove


def counting(counts: int, value: int, fields: Fields) -> Remover:
    """For a count of shading or lines. Bit `n` of `counts` is set if `n` may have the value."""
    size, zeros = len(fields.offsets), fields.lowest

    def remove(bits: int) -> int:
        can, need_not = bits >> value & zeros, bits >> 1 - value & zeros
        if can | need_not != zeros:
            return BROKEN
        least, most = size - need_not.bit_count(), can.bit_count()
        more = (counts & (2 << most) - 1) >> least
        if more == 1:
            return (can & need_not) << value
        if more == 1 << most - least:
            return (can & need_not) << 1 - value
        return 0 if more else BROKEN

    return remove


def singles(values: int, fields: Fields) -> Remover:
    """Naked and hidden singles, where there are as many `values` as unknowns, and all differ."""
    lowest, top = fields.lowest, fields.width - 1
    guards, field = lowest << top, (2 << top) - 1
    digits = [(1 << value, lowest << value) for value in range(top) if values >> value & 1]

    def remove(bits: int) -> int:
        if (less := (bits | guards) - lowest) & guards != guards:  # A field is empty.
            return BROKEN
        several = (bits & less | guards) - lowest & guards
        unsettled = bits & several - (several >> top)
        # The remainder is the sum of the fields. A repeated digit carries, which loses a bit.
        placed = (settled := bits ^ unsettled) % field
        if placed.bit_count() != settled.bit_count():
            return BROKEN
        left = unsettled ^ unsettled & placed * lowest
        for digit, places in digits:
            if not placed & digit and (homes := unsettled & places).bit_count() < 2:
                if not homes:
                    return BROKEN
                left &= ~(homes // digit * field ^ homes)
        return unsettled ^ left if (left | guards) - lowest & guards == several else BROKEN

    return remove


def supported(columns: Sequence[Sequence[tuple[int, int]]], fields: Fields) -> Remover:
    """For a list of allowed rows. A column has each value's bit, and a bit for each row with it."""
    supports = [
        (bit << offset, rows)
        for column, offset in zip(columns, fields.offsets, strict=True)
        for bit, rows in column
    ]
    every = sum([rows for _, rows in columns[0]])

    def remove(bits: int) -> int:
        dead = 0
        for bit, rows in supports:
            if not bits & bit:
                dead |= rows
        if not (alive := every ^ dead):
            return BROKEN
        for bit, rows in supports:
            if rows & alive:
                bits ^= bit
        return bits

    return remove
