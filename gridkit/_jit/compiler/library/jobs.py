"""What the kernels ask of a game's rules, and the compiled forms of gridkit's own functions."""

from types import FunctionType
from typing import Any

from gridkit._arrays.grid import EDGE, Grid
from gridkit._arrays.parts import zobrist
from gridkit._arrays.state import State, keep_reason
from gridkit._arrays.tables import TOO_MANY_ACTIONS
from gridkit._jit.compiler import primitives as raw
from gridkit._jit.jobs import BEGIN, FAILED, LIST, MARK, PLAY
from gridkit._values.random import Random

_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_MIXERS = 0xBF58476D1CE4E5B9 - (1 << 64), 0x94D049BB133111EB - (1 << 64)


def run(state: Any, has_test: Any, job: int, argument: int, buffer: int, random: int) -> Any:
    """See `gridkit._jit.jobs`. `has_test` is `None` if the state has no `is_legal` of its own."""
    if job == PLAY:
        raw.allow_moving(random, buffer)
        state.play(argument)
        return 0
    if job == BEGIN:
        raw.allow_moving(random, buffer)
        state.set_up()
        return 0
    if has_test is not None and job != LIST:
        pool = state.actions._indexes if hasattr(state.actions, "_indexes") else state.actions
        if job == MARK:
            for i, action in enumerate(pool):
                raw.put_word(buffer, i, 1 if state.is_legal(action) else 0)
            return len(pool)
        # Drawing until an action is legal is uniform, and mostly far cheaper than listing.
        guess = _mixed(raw.next_counter(random, _GOLDEN))
        for _ in range(2 * len(pool)):
            action = raw.item_at(pool, raw.high_product(guess, len(pool)))
            if state.is_legal(action):
                return _returnable(action)
            # Knuth's LCG, which stays in a register. No game's seed depends on it.
            guess = raw.wrapping_multiply(guess, 6364136223846793005)
            guess = raw.wrapping_add(guess, 1442695040888963407)
    count = _listed(state, buffer, argument)
    if job == LIST:
        return count
    if count == 0:
        raise ValueError("no action is legal, but the game is not over")
    return _returnable(raw.word_at(buffer, _below(random, count)))


def _returnable(action: Any) -> Any:
    if action == FAILED:
        raise OverflowError("an action must be above -2**63")
    return raw.as_index(action)


def _listed(state: Any, buffer: int, room: int) -> int:
    legal = raw.list_at(buffer, room)
    if state.list_actions(legal) is not None and not legal:
        raise TypeError("list_actions must append to `legal`, not return or yield the actions")
    if len(legal) > room:
        raise IndexError(TOO_MANY_ACTIONS)
    if not raw.lies_at(legal, buffer):
        for i, action in enumerate([raw.as_index(action) for action in legal]):
            raw.put_word(buffer, i, action)
    return len(legal)


def _mixed(z: int) -> Any:
    z = raw.wrapping_multiply(z ^ raw.unsigned_right(z, 30), _MIXERS[0])
    z = raw.wrapping_multiply(z ^ raw.unsigned_right(z, 27), _MIXERS[1])
    return z ^ raw.unsigned_right(z, 31)


def _below(random: int, n: int) -> Any:
    while True:
        output = _mixed(raw.next_counter(random, _GOLDEN))
        low = raw.wrapping_multiply(output, n)
        if not (raw.unsigned_less(low, n) and low < raw.unsigned_remainder(-n, n)):
            return raw.high_product(output, n)


def _random_below(self: Any, n: int) -> Any:
    if n < 1:
        raise ValueError("below() needs a positive number")
    return _below(raw.random_address(), raw.as_index(n))


def _zobrist(at: int, code: int) -> Any:
    if not code:
        return 0
    seed = raw.as_index(at * 256 + code)
    if seed < 0:
        raise ValueError("zobrist() takes no negative numbers")
    return raw.unsigned_right(_mixed(raw.wrapping_add(seed, _GOLDEN)), 1)


def _keep_reason(state: Any, reason: Any) -> None:
    if not isinstance(reason, str):
        raw.refuse("the reason for an ending must be text")
    state._gave_reason = bool(reason)


_walk_lines = FunctionType(State.line_through.__code__, State.line_through.__globals__)


def _line_through(self: Any, at: int, length: int) -> Any:
    """On a small board, a bitboard shows without a branch that there is no such line anywhere.

    It is made from two blocks of 32 bytes, which may overlap. On the smallest boards they begin
    among the numbers that come before the cells in a packed state, which only adds false alarms.
    """
    cells, down = self.cells, self.grid.down
    code, high = cells[at], min(len(cells), self.grid._first + 64) - 32
    if self.grid.rows * down <= 64 and down < 63 and 0 < length < 64 and code != EDGE:
        low = max(high - 32, min(high, 0))
        bits = raw.matching_bytes(cells, low, code)
        bits |= raw.wrapping_left(raw.matching_bytes(cells, high, code), high - low)
        if raw.is_likely(not raw.has_run(bits, length, 1, down, down + 1, down - 1)):
            return range(0)
    return _walk_lines(self, at, length)


def _region(self: Any, at: int, steps: Any) -> list[int]:
    """It marks what it has seen in a bitmap, where negative indexes have a half to themselves."""
    cells, found = self.cells, [at]
    seen = [0] * (len(cells) // 32 + 2)
    for inside in found:
        for step in steps:
            near = inside + step
            bit = raw.wrapping_left(1, near & 63)
            if cells[near] == cells[at] and near != at and not seen[near >> 6] & bit:
                seen[near >> 6] |= bit
                found.append(near)
    return found


def _row_and_col(grid: Any, at: int) -> tuple[int, int]:
    offset, width = at - grid._first, grid.down
    if raw.is_likely(raw.unsigned_less(offset | width, 1 << 16)):
        row = raw.unsigned_right(raw.wrapping_multiply(offset, grid._reciprocal), 32) & 0xFFFF
        return row, raw.wrapping_add(offset, raw.wrapping_multiply(row, -width)) & 0xFFFF
    return offset // width, offset % width


REPLACEMENTS: dict[Any, Any] = {
    Grid.row: lambda self, at: _row_and_col(self, at)[0],
    Grid.col: lambda self, at: _row_and_col(self, at)[1],
    State.line_through: _line_through,
    State.region: _region,
    Random.below: _random_below,
    keep_reason: _keep_reason,
    zobrist: _zobrist,
}
