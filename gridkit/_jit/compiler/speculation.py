"""If-conversion: running a short branch whether or not its condition holds.

A test of a cell is about as likely to fail as to pass, and a wrong guess costs the processor more
than a few instructions do. So in

    if self.cells[at] == self.player and self.cells[at + step] == EMPTY:
        legal.append(pair(at, at + step))

both tests and the action are always worked out, and the list's length grows by 0 or 1.

Only blocks that change nothing are run ahead like this. If one fails, as an index may once its
guard is ignored, the code *bails out* to the ordinary branch, which does what Python would.
"""

from types import MethodType
from typing import NamedTuple

from gridkit._jit.compiler import operators, sequences
from gridkit._jit.compiler.builder import NONE, UNPREDICTABLE, Value, Word
from gridkit._jit.compiler.bytecode import NULL, Instruction
from gridkit._jit.compiler.constants import known
from gridkit._jit.compiler.errors import DeadEnd, RefusedError
from gridkit._jit.compiler.instructions import Frame
from gridkit._jit.compiler.kinds import Heap
from gridkit._jit.compiler.library import lists
from gridkit._jit.compiler.module import READS_STATE, Effects

_MOST_LINES = 300  # Of IR that is run ahead, which come to some forty instructions.
_PLAIN = {
    "apply", "call", "constant", "copy", "load", "load_attribute", "load_cell", "load_global",
    "make_tuple", "pop", "store", "swap", "unpack",
}  # fmt: skip


class Fork(NamedTuple):
    """If `condition` holds, the code goes on at the block `inner`, and if not, at `outer`."""

    condition: Word
    inner: int
    outer: int
    passed: Value
    """The stack and the variables, packed for `outer`."""


def run_ahead(f: Frame, condition: Word, inner: int, outer: int) -> Fork | None:
    """Compile as many blocks as can be run ahead, from `inner` on; `None` if there are none.

    If that reaches `outer`, the fork's two blocks are the same, and no branch is left.
    """
    limit, outer = f.size + _MOST_LINES, f.body.past_jumps(outer)
    fork: Fork | None = None
    while not fork or fork.inner != outer:
        effects, stack, variables = f.effects, list(f.stack), dict(f.variables)
        f.effects = Effects()
        try:
            with f.all_or_nothing():
                first = fork or Fork(condition, f.body.past_jumps(inner), outer, f.packed(outer))
                fork = _past_block(f, first, limit)
        except RefusedError:
            f.effects, f.stack, f.variables = effects, stack, variables
            break
        effects |= f.effects
        f.effects = effects
    return fork


def _past_block(f: Frame, fork: Fork, limit: int) -> Fork:
    """The fork that is left once its inner block has run.

    Raises:
        RefusedError: The block cannot be run ahead.
    """
    condition, start, outer, passed = fork
    _require(start not in f.body.loops)
    appended, following = None, f.body.blocks[start].stop
    goes_on: Word = 1
    try:
        for index in f.body.blocks[start]:
            step = f.go_to_instruction(start, index)
            _require(not step.handler and (not appended or step.name in ("pop", "jump")))
            if step.name == "jump":
                following = step.arguments[0]
            elif step.name == "branch":
                following, goes_on = _second_test(f, step, following, outer)
            elif not appended and (appended := _appended(f, step)):
                continue
            else:
                _require(step.name in _PLAIN)
                getattr(f, f"op_{step.name}")(*step.arguments)
        following = f.body.past_jumps(following)
        _require(following == outer or (goes_on != 1 and not appended))
        changed = f.packed(outer)
        _require(changed.kind == passed.kind and f.effects <= {READS_STATE} and f.size <= limit)
        pairs = zip(changed.words, passed.words, strict=True)
        words = tuple(f.select(condition, new, old, UNPREDICTABLE) for new, old in pairs)
        if appended:  # Last, as nothing may bail out after it.
            sequences.append_if(f, condition, *appended)
    except DeadEnd:
        raise RefusedError("it always fails") from None
    return Fork(f.both(condition, goes_on), following, outer, Value(passed.kind, words))


def _require(can_run_ahead: bool) -> None:
    if not can_run_ahead:
        raise RefusedError("it cannot be run ahead")


def _second_test(f: Frame, step: Instruction, following: int, outer: int) -> tuple[int, Word]:
    """The block that a branch leads to other than `outer`, and the condition for going there."""
    (target, sense), test = step.arguments, operators.truth(f, f.pop())
    _require(not isinstance(test, int) and test not in f.clues)
    if f.body.past_jumps(target) != outer:
        _require(f.body.past_jumps(following) == outer)
        return target, test if sense else f.negated(test)
    return following, f.negated(test) if sense else test


def _appended(f: Frame, step: Instruction) -> tuple[Value, Value] | None:
    """If the instruction appends to a list, take the list and the item from the stack."""
    if step.name == "add_to" and step.arguments[1] == "append":
        items = f.stack[-1 - step.arguments[0]]
        return (items, f.pop()) if isinstance(items.kind, Heap) else None
    if (step.name, step.arguments) != ("call", (1, ())):
        return None
    method = next(value for value in f.stack[-3:] if known(value) is not NULL)
    if method.kind.cls is not MethodType or known(method.items[0]) is not lists.List.append:
        return None
    item = f.pop()
    f.stack[-2:] = [NONE]
    return method.items[1], item
