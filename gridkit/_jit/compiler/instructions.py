"""Compiles the instructions that do not branch, on a stack and variables of `Value`s."""

import builtins
import operator
from collections.abc import Hashable
from types import CellType, CodeType
from typing import Any, NamedTuple

from gridkit._jit.compiler import arithmetic, attributes, calls, iterators, operators, sequences
from gridkit._jit.compiler.builder import HOOK, NONE, PLACE, Builder, Value, integer, struct
from gridkit._jit.compiler.bytecode import NULL, Instruction
from gridkit._jit.compiler.calls import UNBOUND
from gridkit._jit.compiler.constants import UNKNOWN, constant, known
from gridkit._jit.compiler.errors import DeadEnd, Place, RefusedError
from gridkit._jit.compiler.kinds import Const, Generator, Heap, bounded, members, within
from gridkit._jit.compiler.module import Call, Captured, Module, Source
from gridkit._jit.compiler.values import each

_MASKS = {operator.and_, operator.iand, operator.mod, operator.imod}


class Display(NamedTuple):
    """Marks a `Struct` as a list that is not yet made, since `(*a, b)` only uses one on the way."""

    position: Hashable


class Caught:
    """Marks a `Struct` as an error in an `except` clause: its hook, and its place."""


class Frame(Builder):
    """Each `op_` method compiles the instruction of that name: see `bytecode`."""

    def __init__(self, module: Module, key: Call | Generator) -> None:
        super().__init__(module)
        assert isinstance(key.source, Source)
        self.key, self.source, self.body = key, key.source, module.body_of(key.source)
        self.is_library, self._is_authors = key.source.is_library, key.source.is_authors
        self.stack: list[Value] = []
        self.variables: dict[str, Value] = {}
        self.mask_follows = False
        """Whether an `&` or `%` later in the block may yet undo an overflow."""

    def go_to_instruction(self, start: int, index: int) -> Instruction:
        """Get ready to compile an instruction of the block `start`, and give it."""
        step = self.body.instructions[index]
        self.position = self.key, index
        place = Place(self.source.code.co_filename, step.line) if self._is_authors else None
        is_new_line, self.place = place != self.place or index == start, place
        if self.module.marks_lines and is_new_line:
            self.mark_line()
        later = self.body.instructions[index + 1 : self.body.blocks[start].stop]
        self.mask_follows = any(i.name == "apply" and i.arguments[0] in _MASKS for i in later)
        return step

    def packed(self, target: int) -> Value:
        """The stack and the live variables as one struct, which is how they travel to a block."""
        live = [self.variables.get(name, UNBOUND) for name in self.body.live[target]]
        return struct(Frame, *map(self.finished, (*self.stack, *live)))

    def call(self, function: Value, *arguments: Value) -> Value:
        return calls.call(self, function, arguments, {})

    def kept(self, value: Value) -> Value:
        for kind in within(value.kind):
            if isinstance(kind.cls, Captured):
                self.module.share(kind.cls)
        return iterators.shared(self, value)

    def push(self, value: Value) -> None:
        self.stack.append(value)

    def pop(self) -> Value:
        return self.finished(self.stack.pop())

    def finished(self, value: Value) -> Value:
        """A value, after any work on it that was put off."""
        return arithmetic.exact(self, self._made(value))

    def _made(self, value: Value) -> Value:
        if not isinstance(value.kind.cls, Display):
            return value
        position, self.position = self.position, value.kind.cls.position
        made = self.apply(list, struct(tuple, *value.items))
        self.position = position
        return made

    def pop_many(self, count: int) -> list[Value]:
        return [self.pop() for _ in range(count)][::-1]

    # The stack

    def op_pop(self) -> None:
        self.stack.pop()

    def op_copy(self, depth: int) -> None:
        self.stack[-depth] = iterators.shared(self, self._made(self.stack[-depth]))
        self.push(self.stack[-depth])

    def op_swap(self, depth: int) -> None:
        self.stack[-1], self.stack[-depth] = self.stack[-depth], self.stack[-1]

    def op_constant(self, value: Any) -> None:
        self.push(constant(self, value))

    def op_refuse(self, what: str) -> None:
        raise RefusedError(f"{what} does not compile")

    # Variables

    def op_load(self, name: str) -> None:
        self.variables[name] = self._bound(self.variables.get(name, UNBOUND), name)
        self.push(self.variables[name])

    def _bound(self, value: Value, name: str) -> Value:
        def checked(one: Value) -> Value:
            if one == UNBOUND:
                self.fail(UnboundLocalError, f"the variable {name} is read before it is set")
            return one

        return each(self, checked, value) if UNBOUND.kind in members(value.kind) else value

    def op_store(self, name: str) -> None:
        bounded((value := self._made(self.stack.pop())).kind)
        self.variables[name] = value if self.is_library else iterators.shared(self, value)

    def op_delete(self, name: str) -> None:
        self._bound(self.variables.pop(name, UNBOUND), name)

    def op_set_aside(self, name: str) -> None:
        self.push(self.variables.pop(name, UNBOUND))

    def op_load_global(self, name: str) -> None:
        for scope in (self.source.scope, vars(builtins)):
            if name in scope and name.isidentifier():  # pytest's own names are for its messages.
                return self.op_constant(scope[name])
        raise RefusedError(f"the name {name} is not defined")

    # Cells. A closure takes a copy of a variable, unless that could be seen: see `Module.share`.

    def op_make_cell(self, name: str) -> None:
        tag, value = Captured(self.source, name), self.variables.get(name, UNBOUND)
        if tag in self.module.shared_cells:
            kind = Heap(CellType, self.module.site(self.position))
            value = sequences.admitted(self, kind, value)
            address = self.allocate(max(value.kind.width, 1))
            sequences.write_value(self, value, address, 0)
            self.variables[name] = Value(kind, (address,))
        else:
            self.variables[name] = struct(tag, value)

    def op_load_cell(self, name: str) -> None:
        def held(cell: Value) -> Value:
            if isinstance(cell.kind, Heap):
                return sequences.read_value(self, cell.kind.item, cell.word, 0)
            return cell.items[0]

        self.push(self._bound(each(self, held, self.variables[name]), name))

    def op_store_cell(self, name: str) -> None:
        value, cell = iterators.shared(self, self.pop()), self.variables.pop(name)
        bounded(value.kind)

        def stored(one: Value) -> Value:
            if isinstance(one.kind, Heap):
                sequences.write_value(self, sequences.admitted(self, one.kind, value), one.word, 0)
                return one
            tag = one.kind.cls
            if tag.source is None:
                raise RefusedError(f"{name} belongs to a function outside the rules")
            holders = struct(tuple, value, *self.stack, *self.variables.values()).kind
            if name in self.source.code.co_freevars or any(k.cls == tag for k in within(holders)):
                self.module.share(tag)
            return struct(tag, value)

        self.variables[name] = each(self, stored, cell)

    # Attributes and calls

    def op_load_attribute(self, name: str) -> None:
        self.push(attributes.load(self, self.pop(), name))

    def op_store_attribute(self, name: str) -> None:
        value, owner = self.pop_many(2)
        each(self, lambda one: attributes.store(self, one, name, value) or NONE, owner)  # type: ignore[func-returns-value]

    def op_apply(self, function: Any, count: int) -> None:
        plain = operators.PLAIN.get(function, function)
        if count == 2 and arithmetic.can_wrap(plain, *self.stack[-2:]):
            right, left = self.stack.pop(), self.stack.pop()
            result = arithmetic.wrapping(self, plain, left, right)
            self.push(result if self.mask_follows else arithmetic.exact(self, result))
        else:
            self.push(self.apply(function, *self.pop_many(count)))

    def op_call(self, count: int, names: tuple[str, ...]) -> None:
        function, *given = (value for value in self.pop_many(count + 2) if known(value) is not NULL)
        split = len(given) - len(names)
        keywords = dict(zip(names, given[split:], strict=True))
        self.push(calls.call(self, function, given[:split], keywords))

    def op_call_starred(self, has_keywords: bool) -> None:
        if has_keywords and known(self.pop()) is not NULL:
            raise RefusedError("keywords after * do not compile")
        function, arguments = (value for value in self.pop_many(3) if known(value) is not NULL)
        self.push(each(self, lambda one: calls.call_starred(self, function, one), arguments))

    def op_make_function(self) -> None:
        code: CodeType = known(self.pop())
        self.push(struct(Source(code, self.source.scope), struct(tuple), struct(tuple)))

    def op_give_function(self, flag: int) -> None:
        """Set a function's defaults (1) or closure (8). Annotations do not matter."""
        part, function = self.pop_many(2)
        if flag == 2 or (flag == 1 and not sequences.is_tuple(part.kind)):
            raise RefusedError("these defaults do not compile in an inner function")
        defaults, cells = function.items
        parts = (part, cells) if flag == 1 else (defaults, part) if flag == 8 else (defaults, cells)
        self.push(struct(function.kind.cls, *parts))

    # Containers and text

    def op_make_tuple(self, count: int) -> None:
        self.push(struct(tuple, *(iterators.shared(self, item) for item in self.pop_many(count))))

    def op_make_list(self, count: int) -> None:
        self.push(struct(Display(self.position), *self.pop_many(count)))

    def op_list_to_tuple(self) -> None:
        items = self.stack.pop()
        if isinstance(items.kind.cls, Display):
            self.stack += items.items
            self.op_make_tuple(len(items.items))
        else:
            self.push(self.apply(tuple, items))

    def op_make_dict(self, count: int) -> None:
        values = self.pop_many(2 * count)
        self._make_dict(values[::2], values[1::2])

    def op_make_keyed_dict(self, count: int) -> None:
        self.op_unpack(count)
        keys = self.pop_many(count)[::-1]
        self._make_dict(keys, self.pop_many(count))

    def _make_dict(self, keys: list[Value], values: list[Value]) -> None:
        self.push(made := self.apply(dict))
        for key, value in zip(keys, values, strict=True):
            self.apply(operator.setitem, made, key, value)

    def op_add_to(self, depth: int, name: str, count: int) -> None:
        """Call a method of the container that a display or a comprehension is making."""
        arguments = self.pop_many(count)
        container, more = self.stack[-depth], arguments[0]
        if isinstance(container.kind.cls, Display) and (
            name == "append" or sequences.is_tuple(more.kind)
        ):
            added = arguments if name == "append" else more.items
            self.stack[-depth] = struct(container.kind.cls, *container.items, *added)
        else:
            self.stack[-depth] = container = self._made(container)
            self.call(attributes.load(self, container, name), *arguments)

    def op_join_text(self, count: int) -> None:
        self.push(operators.joined_text(self, *self.pop_many(count)))

    def op_unpack(self, count: int) -> None:
        unpacked = each(self, lambda items: self._unpacked(items, count), self.pop())
        self.stack += reversed(unpacked.items)

    def _unpacked(self, items: Value, count: int) -> Value:
        wrong = ValueError, f"there are not {count} values to unpack"
        if sequences.is_tuple(items.kind):
            self.require(int(len(items.items) == count), *wrong)
            return struct(Frame, *items.items)
        iterator, found = self.apply(iter, items), []
        for _ in range(count):
            item, iterator = iterators.step(self, iterator, self.failing(*wrong))
            found.append(item)
        ended, stepped = iterators.attempt_step(self, iterator)
        if stepped:
            self.jump(self.failing(*wrong))
        self.block = ended
        return struct(Frame, *found)

    def op_unpack_starred(self, before: int, after: int) -> None:
        items = self.apply(list, self.pop())
        length = sequences.length(self, items)
        has_enough = self.compare("sge", length, before + after)
        self.require(has_enough, ValueError, "there are not enough values to unpack")
        middle = self.apply(slice, integer(before), integer(self.op("sub", length, after)))
        indexes = [*map(integer, range(before)), middle, *map(integer, range(-after, 0))]
        self.stack += [self.apply(operator.getitem, items, index) for index in reversed(indexes)]

    def op_throw(self, count: int) -> None:
        if not count:
            raise RefusedError("a bare raise does not compile")
        each(self, self._throw, self.pop_many(count)[0])
        raise DeadEnd

    def op_match_error(self) -> None:
        if (classes := known(self.pop())) is UNKNOWN:
            raise RefusedError("except needs classes that are constants")
        self.push(self.boolean(self.is_caught(self.stack[-1].words[0], classes)))

    def op_reraise(self) -> None:
        for index, word in zip((HOOK, PLACE), self.pop().words, strict=True):
            self.write_context(index, word)
        self.jump(self.failure(None))
        raise DeadEnd

    def _throw(self, error: Value) -> Value:
        cls = error.kind.value if isinstance(error.kind, Const) else error.kind.cls
        if not (isinstance(cls, type) and issubclass(cls, BaseException)):
            raise RefusedError(f"{error.kind} cannot be raised")
        words = [text for text in map(known, error.items) if isinstance(text, str)]
        self.fail(cls, words[0] if words else "the rules raised it")
