"""Compiles one routine: its branches, loops, returns and yields.

Blocks are compiled in an order in which each comes after those that lead to it, so the kinds of its
variables are known. A loop's first block has to guess. If the loop comes round with wider kinds,
the routine is compiled again with those.

A generator is two routines. The call runs to its first loop or statement, and returns the variables
there. The step takes them, runs to a `yield`, and gives back the item and the new variables.
"""

import builtins
import contextlib
import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from gridkit._jit.compiler import iterators, operators, primitives, speculation
from gridkit._jit.compiler.builder import (
    DEPTH,
    END,
    HOOK,
    NONE,
    PLACE,
    TOP,
    UNPREDICTABLE,
    Value,
    Word,
    integer,
    sized,
    struct,
)
from gridkit._jit.compiler.bytecode import Handler
from gridkit._jit.compiler.calls import parameter_names
from gridkit._jit.compiler.constants import known
from gridkit._jit.compiler.errors import DeadEnd, RefusedError
from gridkit._jit.compiler.instructions import Caught, Frame
from gridkit._jit.compiler.kinds import (
    NEVER,
    Generator,
    Kind,
    Shared,
    Struct,
    fits,
    is_subclass,
    join,
    uses_arena,
    within,
)
from gridkit._jit.compiler.module import ALLOCATES, IS_SLOW, Call, Effects, Module, Routine
from gridkit._jit.compiler.values import Junction, Path, converted, merged, without

_MOST_ATTEMPTS = 30
_MOST_INLINED = 4000  # Lines of IR. LLVM decides for itself about larger routines.


@dataclasses.dataclass
class _Guesses:
    """What earlier attempts at a routine have found."""

    loops: dict[int, Kind] = dataclasses.field(default_factory=dict)
    pauses: list[tuple[int, Kind]] = dataclasses.field(default_factory=list)
    """Each block at which a generator may resume, with the kinds of its variables there."""


def translate(module: Module, key: Call | Generator, routine: Routine) -> None:
    guesses = _Guesses(pauses=[(key.start, key.variables)] if isinstance(key, Generator) else [])
    for _ in range(_MOST_ATTEMPTS):
        flow = Flow(module, key, guesses)
        flow.compile_blocks()
        if flow.unsettled is None:
            if flow.refusal:
                raise flow.refusal
            return flow.finish(routine)
    raise flow.unsettled or AssertionError


class Flow(Frame):
    def __init__(self, module: Module, key: Call | Generator, guesses: _Guesses) -> None:
        super().__init__(module, key)
        self.guesses = guesses
        self.refusal: RefusedError | None = None
        self.unsettled: RefusedError | None = None
        """What to say if no later attempt does better; `None` if the guesses held."""
        self._arriving: dict[int, list[Path]] = defaultdict(list)
        self._heads: dict[int, tuple[Junction, Word, Word]] = {}
        self._returning: dict[int, list[Path]] = defaultdict(list)  # To the head of each loop.
        self._effects_of: dict[int, Effects] = {}
        self._results: list[Path] = []
        self._following = 0
        if isinstance(key, Call):
            self._width = key.arguments.width
            names = (*parameter_names(self.source.code), *self.source.code.co_freevars)
            values = Value(key.arguments, self._parameters()).items
            self.variables = dict(zip(names, values, strict=True))
            self._go_to(0)
        else:
            self._resume()

    def _parameters(self) -> tuple[Word, ...]:
        return tuple(f"%a{i}" for i in range(self._width))

    def compile_blocks(self) -> None:
        for start in self.body.order:
            if start in self._arriving:
                self.effects = self._effects_of[start] = Effects()
                with contextlib.suppress(DeadEnd):
                    self._enter(start)
                    for index in self.body.blocks[start]:
                        self._compile(start, index)
                    self._go_to(self._following)
        for head, paths in self._returning.items():
            for self.block, variables in paths:
                self._go_round(head, variables)

    def _compile(self, start: int, index: int) -> None:
        name, arguments, _, handler = self.go_to_instruction(start, index)
        self._following, place = index + 1, self.place
        with self._guarded_by(handler):
            below = list(self.stack)
            try:
                with self.all_or_nothing():
                    getattr(self, f"op_{name}")(*arguments)
            except RefusedError as refusal:
                if start in self.body.raising and (error := self._error_ahead(below, index)):
                    self.jump(self.failing(error, "the rules raised it", is_stop=True))
                elif self.refusal is None:
                    self.refusal = RefusedError(refusal.reason, refusal.place or place)
                raise DeadEnd from None

    @contextlib.contextmanager
    def _guarded_by(self, handler: Handler | None) -> Iterator[None]:
        """Send the errors of one instruction to a handler, with the variables as they were."""
        if handler is None:
            yield
            return
        stack = [*self.stack[: handler.depth], *[NONE] * handler.has_spare]
        before, depth = dict(self.variables), self.read_context(DEPTH)
        self.landing = landing = self.new_block()
        try:
            yield
        finally:
            self.landing, after = None, (self.block, self.stack, self.variables)
            if self.is_used(landing):
                self.block, self.variables = landing, before
                hook, place = self.read_context(HOOK), self.read_context(PLACE)
                self.go_on_if(self.is_caught(hook, BaseException), self.failure(None))
                self.write_context(DEPTH, depth)
                self.stack = [*stack, struct(Caught, integer(hook), integer(place))]
                live = (before.get(name, NONE).kind for name in self.body.live[handler.target])
                if any(isinstance(part, Shared) for kind in live for part in within(kind)):
                    self.refusal = RefusedError("an iterator is used after an error", self.place)
                self._go_to(handler.target)
            self.block, self.stack, self.variables = after

    def _error_ahead(self, stack: list[Value], index: int) -> Any:
        """The class of the error that is about to be raised. Its message need not compile."""
        found = [known(value) for value in stack]
        for name, arguments, *_ in self.body.instructions[index:]:
            if name == "constant":
                found.append(arguments[0])
            elif name == "load_global":
                scope = {**vars(builtins), **self.source.scope}
                found.append(scope.get(arguments[0]))
            elif name == "throw":
                break
        return next((cls for cls in found if is_subclass(cls, BaseException)), None)

    def _go_to(self, target: int) -> None:
        try:
            self._arrive(target, self.packed(target))
        except RefusedError as refusal:
            self.refusal = self.refusal or RefusedError(refusal.reason, self.place)

    def _arrive(self, target: int, variables: Value) -> None:
        if target not in self._heads:
            self._arriving[target].append((self.block, variables))
            return
        guess = self._heads[target][0].value.kind
        wider = join(guess, variables.kind)
        if fits(variables.kind, guess):
            self._returning[target].append((self.block, variables))
        else:
            self.guesses.loops[target] = join(self.guesses.loops.get(target, NEVER), wider)
            self.unsettled = RefusedError("a variable of this loop keeps changing type", self.place)

    def _enter(self, start: int) -> None:
        paths = self._arriving[start]
        if start in self.body.loops:
            kind = join(self.guesses.loops.get(start, NEVER), *(value.kind for _, value in paths))
            junction = Junction(self, kind)
            for self.block, value in paths:
                junction.enter(value)
            self.block, variables = junction.block, junction.value
            self._heads[start] = junction, self.read_context(TOP), self.read_context(END)
        else:
            variables = merged(self, paths)
        values, names = variables.items, self.body.live[start]
        self.stack = values[: len(values) - len(names)]
        self.variables = dict(zip(names, values[len(self.stack) :], strict=True))

    def _go_round(self, head: int, variables: Value) -> None:
        """Go back to the head of a loop, and free what this round made if none of it is kept."""
        junction, top, end = self._heads[head]
        blocks = self.body.loops[head]
        effects = Effects().union(*(self._effects_of.get(start, ()) for start in blocks))
        if ALLOCATES in effects and isinstance(self.key, Call):
            steps = [self.body.instructions[i] for start in blocks for i in self.body.blocks[start]]
            changed = {step.arguments[0] for step in steps if step.name in ("store", "store_cell")}
            named = zip(
                reversed(self.body.live[head]), reversed(junction.value.items), strict=False
            )
            is_kept = any(name in changed and uses_arena(value.kind) for name, value in named)
            if not is_kept and effects.isdisjoint(within(junction.value.kind)):
                is_same_chunk = self.compare("eq", self.read_context(END), end)
                self.write_context(TOP, self.select(is_same_chunk, top, self.read_context(TOP)))
        junction.enter(variables)

    def op_jump(self, target: int) -> None:
        self._following = target

    def op_branch(self, target: int, sense: bool) -> None:
        condition = operators.truth(self, self.pop())
        if isinstance(condition, int):
            self._following = target if condition == sense else self._following
            return
        # A loop that worked out the condition has branched on it already.
        is_plain = IS_SLOW not in self.effects and condition not in self.clues
        if is_plain and not self.is_library and not self.landing:
            self._try_running_ahead(self.negated(condition) if sense else condition, target)
        yes, no = self.fork(condition, UNPREDICTABLE)
        variables, stack = self.variables, self.stack
        for self.block, is_true in ((yes, True), (no, False)):
            with contextlib.suppress(DeadEnd):
                self.variables, self.stack = dict(variables), list(stack)
                if clue := self.clues.get(condition):
                    self._narrow(clue.value, clue.not_if_true if is_true else clue.not_if_false)
                self._go_to(target if is_true == sense else self._following)
        raise DeadEnd

    def _try_running_ahead(self, goes_on: Word, target: int) -> None:
        """If that can be done, the ordinary branch that follows is reached only by bailing out."""
        before = list(self.stack), dict(self.variables), self.position, self.place
        self.bail_out = bail_out = self.new_block()
        fork = speculation.run_ahead(self, goes_on, self._following, target)
        fork = fork or speculation.run_ahead(self, self.negated(goes_on), target, self._following)
        self.bail_out = None
        if fork:
            if fork.inner != fork.outer:
                self.block, otherwise = self.fork(fork.condition, UNPREDICTABLE)
                with contextlib.suppress(DeadEnd):
                    self._go_to(fork.inner)
                self.block = otherwise
            self._arrive(fork.outer, fork.passed)
            self.block = bail_out
        self.stack, self.variables, self.position, self.place = before

    def _narrow(self, value: Value, impossible: set[Kind]) -> None:
        """After `if x is None` or the like, `x` has fewer kinds."""
        narrower = without(self, value, impossible)
        self.stack = [narrower if each == value else each for each in self.stack]
        self.variables.update({n: narrower for n, each in self.variables.items() if each == value})

    def op_advance(self, target: int, depth: int, left: int) -> None:
        ended, stepped = iterators.attempt_step(self, self.stack[-depth])
        item = stepped and iterators.shared(self, stepped[0])
        stack, following = self.stack, self.block
        self.block, self.stack = ended, [*stack[:-depth], *[NONE] * left]
        self._go_to(target)
        if not stepped or not item:
            raise DeadEnd
        stack[-depth] = stepped[1]
        self.block, self.stack = following, [*stack, item]

    def op_leave(self) -> None:
        value = self.pop()
        if isinstance(self.key, Call):
            self._results.append((self.block, value))
        elif value == NONE:
            self.give_back([0])
        else:
            raise RefusedError("a generator that returns a value does not compile")
        raise DeadEnd

    # Generators

    def op_begin(self, target: int) -> None:
        variables = self.packed(target)
        assert isinstance(variables.kind, Struct)
        kind = Generator(self.source, target, variables.kind, self.module.generator_width)
        self._results.append((self.block, sized(kind, (0, *variables.words))))
        raise DeadEnd

    def _slots(self) -> tuple[list[list[int]], int]:
        """Where each pause keeps each of its words, and the width. Word 0 says which pause it is.

        Pauses share the words of the variables that they have in common.
        """
        starts: dict[tuple[Any, Kind], int] = {}
        found, width = [], 1
        for start, variables in self.guesses.pauses:
            kinds, names = list(variables.parts), self.body.live[start]
            found.append(slots := list[int]())
            for slot in zip((*range(len(kinds) - len(names)), *names), kinds, strict=True):
                if slot not in starts:
                    starts[slot], width = width, width + slot[1].width
                slots += range(starts[slot], starts[slot] + slot[1].width)
        return found, width

    def _resume(self) -> None:
        self._layout, self._width = self._slots()
        for i, (start, kind) in enumerate(self.guesses.pauses):
            is_last = i == len(self._layout) - 1
            paths = (self.block,) * 2 if is_last else self.fork(self.compare("eq", "%a0", i))
            words = tuple(f"%a{slot}" for slot in self._layout[i])
            self._arriving[start].append((paths[0], Value(kind, words)))
            self.block = paths[1]

    def op_suspend(self, target: int) -> None:
        item = self.pop()
        for kind in within(item.kind):
            if getattr(kind.cls, "source", None) == self.source:
                self.module.share(kind.cls)
        variables = self.packed(target)
        if (pause := (target, variables.kind)) not in self.guesses.pauses:
            self.guesses.pauses.append(pause)
        if (number := self.guesses.pauses.index(pause)) >= len(self._layout):
            self.unsettled = RefusedError("this generator keeps changing type", self.place)
            raise DeadEnd
        words: list[Word] = [number, *[0] * (self._width - 1)]
        for slot, word in zip(self._layout[number], variables.words, strict=False):
            words[slot] = word
        self.store_out([1, *words])
        self._results.append((self.block, item))
        raise DeadEnd

    # The routine

    def finish(self, routine: Routine) -> None:
        routine.result = NEVER
        is_step = isinstance(self.key, Generator)
        with contextlib.suppress(DeadEnd):
            result = merged(self, self._results)
            if routine.frames_in_circle:
                (site := self.module.site(self.key)).widen(result.kind)
                result = converted(self, result, site.read())
            self.give_back(result.words, 1 + self._width if is_step else 0)
            routine.result = result.kind
        routine.generator_width = self._width
        routine.effects = Effects(self.effects.union(*self._effects_of.values()))
        routine.effects |= {IS_SLOW} if self._heads else set()
        routine.size = self.size
        if routine.frames_in_circle or self.source.code in primitives.OUT_OF_LINE:
            inlining = "noinline"
        else:
            routine.is_inlined = is_step or routine.size < _MOST_INLINED
            inlining = "alwaysinline" if routine.is_inlined else "inlinehint"
        routine.text = self.definition(self._width, inlining, self.body_lines())
        if not routine.frames_in_circle:  # Routines for different lists are often the same.
            routine.name = self.module.names.setdefault(routine.text, routine.name)
