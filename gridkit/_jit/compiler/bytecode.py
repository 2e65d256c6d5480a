"""Reads the bytecode of any supported Python as one small set of instructions.

Each instruction is named for the method of `instructions.Frame` or `flow.Flow` that compiles it.
An operator becomes `apply`, with the function that does the same. Bytecode that is not listed here
is refused if it is reached.
"""

import dis
import inspect
import itertools
import operator
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

NULL = object()
"""What the interpreter pushes beside a function that is not a method."""

_VERSION = sys.version_info[:2]
_SYMBOLS = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
    "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor", "@": "matmul",
}  # fmt: skip
OPERATORS = {
    **{symbol: getattr(operator, f"__{name}__") for symbol, name in _SYMBOLS.items()},
    **{f"{symbol}=": getattr(operator, f"i{name}") for symbol, name in _SYMBOLS.items()},
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne, "[]": operator.getitem,
}  # fmt: skip

Step = tuple[Any, ...]  # An instruction's name, then its arguments.
_POP, _NOT = ("pop",), ("apply", operator.not_, 1)
_TEXT = "apply", str, 1
_IS_NONE = [("constant", None), ("apply", operator.is_, 2)]
_STORE_ITEM = [("swap", 2), ("swap", 3), ("apply", operator.setitem, 3)]
_FIXED: dict[str, list[Step]] = {
    **{name: [] for name in ("NOP", "RESUME", "PRECALL", "EXTENDED_ARG", "NOT_TAKEN", "TO_BOOL")},
    "COPY_FREE_VARS": [],
    "POP_TOP": [_POP],
    "POP_ITER": [_POP] * (2 if _VERSION >= (3, 15) else 1),
    "END_FOR": [_POP] * (2 if _VERSION == (3, 12) else 1),
    "END_SEND": [("swap", 3), _POP, _POP] if _VERSION >= (3, 15) else [("swap", 2), _POP],
    "PUSH_NULL": [("constant", NULL)],
    "LOAD_ASSERTION_ERROR": [("constant", AssertionError)],
    "UNARY_NOT": [_NOT],
    "UNARY_NEGATIVE": [("apply", operator.neg, 1)],
    "UNARY_POSITIVE": [("apply", operator.pos, 1)],
    "UNARY_INVERT": [("apply", operator.invert, 1)],
    "LIST_TO_TUPLE": [("list_to_tuple",)],
    "BINARY_SUBSCR": [("apply", operator.getitem, 2)],
    "BINARY_SLICE": [("apply", slice, 2), ("apply", operator.getitem, 2)],
    "STORE_SUBSCR": [*_STORE_ITEM, _POP],
    "STORE_SLICE": [("apply", slice, 2), *_STORE_ITEM, _POP],
    "DELETE_SUBSCR": [("apply", operator.delitem, 2), _POP],
    "GET_ITER": [("apply", iter, 1), *[("constant", NULL)] * (_VERSION >= (3, 15))],
    "GET_YIELD_FROM_ITER": [("apply", iter, 1)],
    "GET_LEN": [("copy", 1), ("apply", len, 1)],
    "MATCH_SEQUENCE": [("copy", 1), ("constant", (list, tuple, range)), ("apply", isinstance, 2)],
    "FORMAT_SIMPLE": [_TEXT],
    "CONVERT_VALUE": [_TEXT],
    "FORMAT_WITH_SPEC": [_POP, _TEXT],
    "PUSH_EXC_INFO": [("constant", None), ("swap", 2)],
    "POP_EXCEPT": [_POP],
    "CHECK_EXC_MATCH": [("match_error",)],
    "RERAISE": [("reraise",)],
    "RETURN_VALUE": [("leave",)],
    "RETURN_GENERATOR": [("constant", None)],
}
_RENAMED = {
    "LOAD_CONST": "constant", "LOAD_SMALL_INT": "constant", "COPY": "copy", "SWAP": "swap",
    "LOAD_FAST": "load", "LOAD_FAST_CHECK": "load", "LOAD_FAST_BORROW": "load",
    "LOAD_CLOSURE": "load", "LOAD_FAST_AND_CLEAR": "set_aside", "STORE_FAST": "store",
    "DELETE_FAST": "delete", "MAKE_CELL": "make_cell", "LOAD_DEREF": "load_cell",
    "STORE_DEREF": "store_cell", "STORE_ATTR": "store_attribute", "BUILD_TUPLE": "make_tuple",
    "BUILD_MAP": "make_dict", "UNPACK_SEQUENCE": "unpack", "RAISE_VARARGS": "throw",
    "BUILD_LIST": "make_list", "BUILD_STRING": "join_text",
}  # fmt: skip
_ADDERS = {
    "LIST_APPEND": ("append", 1), "LIST_EXTEND": ("extend", 1), "SET_ADD": ("add", 1),
    "SET_UPDATE": ("update", 1), "MAP_ADD": ("__setitem__", 2), "DICT_UPDATE": ("update", 1),
}  # fmt: skip
_UNSUPPORTED = {
    "IMPORT": "import", "STORE_GLOBAL": "assigning to a global",
    "BEFORE_WITH": "with", "LOAD_SPECIAL": "with",
    "LOAD_BUILD_CLASS": "class", "MATCH": "this pattern", "DICT_MERGE": "** in a call",
}  # fmt: skip
_JUMPS = {"jump", "branch", "advance", "suspend", "begin"}  # Their first argument is a target.
_ENDS = {
    "jump",
    "suspend",
    "begin",
    "leave",
    "throw",
    "reraise",
    "refuse",
}  # The next does not follow.
_BEFORE_BEGINNING = {"make_cell", "constant", "pop"}


class Handler(NamedTuple):
    """Where an error leads, how much of the stack is kept, and whether a spare slot is pushed."""

    target: int
    depth: int
    has_spare: bool


class Instruction(NamedTuple):
    name: str
    arguments: tuple[Any, ...]
    line: int
    handler: Handler | None = None


class Body:
    """A function's instructions, in blocks. A block is known by the index of its first."""

    def __init__(self, code: CodeType) -> None:
        self.instructions = instructions = _instructions(code)
        targets = {each.arguments[0] for each in instructions if each.name in _JUMPS}
        targets |= {i + 1 for i, each in enumerate(instructions) if each.name in _JUMPS | _ENDS}
        for i, (before, each) in enumerate(itertools.pairwise(instructions), 1):
            targets |= {i} if each.handler != before.handler else set()
            targets |= {each.handler.target} if each.handler else set()
        starts = sorted({0, len(instructions)} | targets)
        self.blocks = {start: range(start, end) for start, end in itertools.pairwise(starts)}
        self.successors = {start: self._successors(start) for start in self.blocks}
        self.order = self._reverse_postorder()
        """The blocks, each after all that lead to it, other than by going round a loop."""
        self.live = self._liveness()
        """For each block, the variables that may be read before they are next set."""
        self.raising = self._raising()
        """The blocks from which every path ends in `raise`."""
        self.loops = self._loops()
        """For the first block of each loop, the loop's blocks."""

    def last(self, start: int) -> Instruction:
        return self.instructions[self.blocks[start][-1]]

    def past_jumps(self, start: int) -> int:
        """The first block from `start` on that does more than jump."""
        while start not in self.loops and self.instructions[start].name == "jump":
            start = self.instructions[start].arguments[0]
        return start

    def _successors(self, start: int) -> list[int]:
        last = self.last(start)
        following = [] if last.name in _ENDS else [self.blocks[start].stop]
        following = [last.arguments[0], *following] if last.name in _JUMPS else following
        return [last.handler.target, *following] if last.handler else following

    def _reverse_postorder(self) -> list[int]:
        order, seen, path = [], {0}, [(0, iter(self.successors[0]))]
        while path:
            if (start := next(path[-1][1], None)) is None:
                order.append(path.pop()[0])
            elif start not in seen:
                seen.add(start)
                path.append((start, iter(self.successors[start])))
        return order[::-1]

    def _liveness(self) -> dict[int, list[str]]:
        live: dict[int, list[str]] = {start: [] for start in self.order}
        before = None
        while before != live:
            before = dict(live)
            for start in reversed(self.order):
                names = {name for each in self.successors[start] for name in live[each]}
                for index in reversed(self.blocks[start]):
                    name, arguments, _, handler = self.instructions[index]
                    if name == "store":
                        names.discard(arguments[0])
                    elif name in ("load", "set_aside", "delete") or name.endswith("_cell"):
                        names.add(arguments[0])
                    names.update(live[handler.target] if handler else ())
                live[start] = sorted(names)
        return live

    def _raising(self) -> set[int]:
        raising: set[int] = set()
        for start in reversed(self.order):
            name, after = self.last(start).name, self.successors[start]
            if name == "throw" or (
                name not in ("suspend", "begin") and after and {*after} <= raising
            ):
                raising.add(start)
        return raising

    def _loops(self) -> dict[int, set[int]]:
        rank = {start: i for i, start in enumerate(self.order)}
        loops: dict[int, set[int]] = {}
        for end in self.order:
            for head in self.successors[end]:
                if rank[head] <= rank[end] and self.last(end).name != "suspend":
                    inside, waiting = loops.setdefault(head, {head}), [end]
                    while waiting:
                        if (start := waiting.pop()) not in inside:
                            inside.add(start)
                            waiting += [s for s in self.order if start in self.successors[s]]
        return loops


def _instructions(code: CodeType) -> list[Instruction]:
    found = list(dis.get_instructions(code))
    targets = {each.argval for each in found if each.opcode in dis.hasjrel}
    steps: list[Instruction] = []
    indexes, line = {}, code.co_firstlineno
    must_begin = bool(code.co_flags & inspect.CO_GENERATOR)
    handlers = _handlers(code, found)
    for i, each in enumerate(found):
        line = (each.positions and each.positions.lineno) or line
        new = list(_steps(code, found, i))
        if code.co_flags & inspect.CO_GENERATOR and each.offset in handlers:
            new = [("refuse", "try in a generator")]
        is_quiet = each.argval == ".0" or each.opname == "GET_ITER"
        is_quiet = is_quiet or all(step[0] in _BEFORE_BEGINNING for step in new)
        if must_begin and (each.offset in targets or not is_quiet):
            # A generator expression begins at its loop, so it resumes in one place only.
            steps.append(Instruction("begin", (each.offset,), line))
            must_begin = False
        indexes[each.offset] = len(steps)
        steps += [Instruction(step[0], step[1:], line, handlers.get(each.offset)) for step in new]
    for i, step in enumerate(steps):
        if step.handler:
            handler = step.handler._replace(target=indexes[step.handler.target])
            step = steps[i] = step._replace(handler=handler)
        if step.name == "suspend":
            steps[i] = step._replace(arguments=(i + 1,))
        elif step.name in _JUMPS:
            steps[i] = step._replace(arguments=(indexes[step.arguments[0]], *step.arguments[1:]))
    return [_resuming_at_its_loop(steps, step) for step in steps]


def _resuming_at_its_loop(steps: list[Instruction], step: Instruction) -> Instruction:
    """A `yield` whose value is dropped may resume wherever the code then jumps to."""
    if step.name != "suspend" or steps[(target := step.arguments[0] + 1)].name != "pop":
        return step
    target += 1
    if steps[target].name == "jump":
        target = steps[target].arguments[0]
    return step._replace(arguments=(target,))


def _handlers(code: CodeType, found: list[dis.Instruction]) -> dict[int, Handler]:
    """The handler for each offset. Those of a function with no `try` only tidy up, and raise."""
    if all(each.opname != "PUSH_EXC_INFO" for each in found):
        return {}
    return {
        offset: Handler(entry.target, entry.depth, entry.lasti)
        for entry in dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
        for offset in range(entry.start, entry.end)
    }


def _steps(code: CodeType, found: list[dis.Instruction], index: int) -> Iterator[Step]:
    each = found[index]
    name, value, number = each.opname, each.argval, each.arg or 0
    if name == "TO_BOOL" and "JUMP" not in found[index + 1].opname:
        yield "apply", bool, 1
    elif name in _FIXED:
        yield from _FIXED[name]
    elif name in _RENAMED:
        yield _RENAMED[name], value
    elif name in _ADDERS:
        yield "add_to", number, *_ADDERS[name]
    elif "FAST" in name and isinstance(value, tuple):  # Two instructions in one.
        yield "store" if name.startswith("STORE") else "load", value[0]
        yield "store" if name.endswith("STORE_FAST") else "load", value[1]
    elif "JUMP" in name:
        yield from _jump_steps(name, value)
    elif name.startswith(("CALL", "LOAD")):
        yield from _call_steps(code, found, index)
    else:
        yield from _other_steps(each)


def _jump_steps(name: str, target: int) -> Iterator[Step]:
    if "_IF_" not in name:
        yield "jump", target
    elif name.endswith("OR_POP"):
        yield from (("copy", 1), ("branch", target, "TRUE" in name), _POP)
    elif name.endswith("NONE"):
        yield from (*_IS_NONE, ("branch", target, "NOT" not in name))
    else:
        yield "branch", target, "TRUE" in name


def _call_steps(code: CodeType, found: list[dis.Instruction], index: int) -> Iterator[Step]:
    each, null = found[index], ("constant", NULL)
    name, value, number = each.opname, each.argval, each.arg or 0
    has_null = bool(number & 1)
    if name == "LOAD_GLOBAL":
        steps = [("load_global", value), *[null] * has_null]
        yield from steps if _VERSION >= (3, 13) else reversed(steps)
    elif name in ("LOAD_ATTR", "LOAD_METHOD"):
        yield "load_attribute", value
        yield from [null] * (name == "LOAD_METHOD" or (has_null and _VERSION >= (3, 12)))
    elif name == "LOAD_SUPER_ATTR":
        yield from (("apply", super, 2), ("swap", 2), _POP, ("load_attribute", value))
        yield from [null] * has_null
    elif name == "LOAD_COMMON_CONSTANT":
        yield "constant", dis._common_constants[number]  # type: ignore[attr-defined]
    elif name == "CALL":
        before = [step for step in found[max(index - 2, 0) : index] if step.opname != "PRECALL"]
        if before[-1].opname == "KW_NAMES":
            yield "call", number, code.co_consts[before[-1].arg or 0]
        elif not number and before[-1].argval == "super" and "__class__" in code.co_freevars:
            first = code.co_varnames[0]
            yield "load_cell", "__class__"
            yield "load_cell" if first in code.co_cellvars else "load", first
            yield "call", 2, ()
        else:
            yield "call", number, ()
    elif name == "CALL_KW":
        yield from (_POP, ("call", number, found[index - 1].argval))
    elif name == "CALL_FUNCTION_EX" and not has_null:
        yield "call_starred", _VERSION >= (3, 14)
    elif each.argrepr.startswith("INTRINSIC_"):
        yield from _FIXED.get(each.argrepr.removeprefix("INTRINSIC_"), [_refusal(name)])
    else:
        yield _refusal(name)


def _other_steps(each: dis.Instruction) -> Iterator[Step]:
    name, value, number = each.opname, each.argval, each.arg or 0
    match name:
        case "BINARY_OP":
            yield "apply", OPERATORS[each.argrepr], 2
        case "COMPARE_OP":
            yield "apply", OPERATORS[value], 2
        case "IS_OP":
            yield from (("apply", operator.is_, 2), *[_NOT] * number)
        case "CONTAINS_OP":
            yield from (("swap", 2), ("apply", operator.contains, 2), *[_NOT] * number)
        case "BUILD_SET":
            yield from (("make_tuple", number), ("apply", set, 1))
        case "BUILD_CONST_KEY_MAP":
            yield "make_keyed_dict", number
        case "BUILD_SLICE":
            yield "apply", slice, number
        case "UNPACK_EX":
            yield "unpack_starred", number & 255, number >> 8
        case "RETURN_CONST":
            yield from (("constant", value), ("leave",))
        case "MAKE_FUNCTION" | "SET_FUNCTION_ATTRIBUTE":
            yield from [("make_function",)] * (name == "MAKE_FUNCTION")
            yield from (("give_function", flag) for flag in (16, 8, 4, 2, 1) if number & flag)
        case "FOR_ITER" | "SEND":
            yield from [_POP] * (name == "SEND")
            # The iterator's depth in the stack, and how many values replace it when it ends.
            depth = 2 if _VERSION >= (3, 15) else 1
            yield "advance", value, depth, depth + 1 if _VERSION >= (3, 12) else int(name == "SEND")
        case "YIELD_VALUE":
            yield from (("suspend", None), ("constant", None))
        case "FORMAT_VALUE":
            yield from (*[_POP] * bool(number & 4), _TEXT)
        case "KW_NAMES":
            pass
        case _:
            yield _refusal(name)


def _refusal(name: str) -> Step:
    known = (what for prefix, what in _UNSUPPORTED.items() if name.startswith(prefix))
    return "refuse", next(known, f"this statement ({name})")
