"""Probes in the rules' functions, which tell what ran and count how much.

While the kit plays, each function runs a copy of its code that is compiled from its source with
calls added. That is several times faster than `sys.settrace`, sees each part of a condition, and
leaves debuggers and coverage tools working. A function with no matching source runs as it is.
"""

import ast
import contextlib
import linecache
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple, cast

from gridkit.testing._coverage.authors_functions import AuthorsFunctions, nested_code

_PLACEHOLDER = "<gridkit's probes>"  # A constant in the compiled code, replaced by the Probes.


class Site(NamedTuple):
    """Where a probe is: before a run of statements, or on one way out of a condition."""

    file: str
    lines: tuple[int, ...]
    text: str
    missed: str  # What to say if it is never hit.
    after: int | None  # The probe that always runs before a branch; None for statements.
    within: int | None  # The probe that must run for this one to be reached.
    functions: tuple[int, ...]  # The first lines of the functions that it is in.


class Probes:
    """The probes of one rules class, and of its reference, whose branches steer play too.

    Attributes:
        sites: Each probe's place, by its number.
        hits: The probes that have run since it was last cleared.
        tick: Called on each entry to a function and each pass of a loop.
        calls: How often `legal_moves` and `apply` have been called.
    """

    def __init__(self, rules: Any, reference: type | None = None) -> None:
        self.sites: dict[int, Site] = {}
        self.hits: set[int] = set()
        self.hit = self.hits.add
        self.tick: Callable[[], None] = type(None)
        self.calls = 0
        self._rules, self._found = rules, AuthorsFunctions(rules, reference)
        hooks = (getattr(hook, "__code__", None) for hook in (rules.legal_moves, rules.apply))
        self.hooks = {code for code in hooks if code is not None}
        self._probed: dict[FunctionType, CodeType] = {}
        self._count = 0
        for file in sorted({each.__code__.co_filename for each in self._found.functions}):
            self._probe([f for f in self._found.functions if f.__code__.co_filename == file], file)
        self.codes = {id(code) for each in self._probed.values() for code in nested_code(each)}

    def own_sites(self, reached: Collection[int]) -> dict[int, Site]:
        """The sites to report: not the reference's, nor those of overridden methods left unused."""
        ran = {
            (s.file, first) for n, s in self.sites.items() if n in reached for first in s.functions
        }
        unused = [each for each in self._found.overridden if _place(each) not in ran]
        own = set(map(_place, AuthorsFunctions(self._rules, without=unused).functions))
        return {
            number: site
            for number, site in self.sites.items()
            if any((site.file, first) in own for first in site.functions)
        }

    def answer(self, value: Any, true: int, false: int) -> Any:
        """Note which way a comparison went, where its value is kept rather than tested."""
        self.hit(false if value is False else true)
        return value

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """Run the probed code. The rules' caches start empty, so that every run goes the same."""
        originals = {function: function.__code__ for function in self._probed}
        for cache in self._found.caches:
            cache.cache_clear()
        try:
            for function, code in self._probed.items():
                function.__code__ = code
            yield
        finally:
            self.tick = type(None)
            for function, code in originals.items():
                function.__code__ = code

    def _probe(self, functions: list[FunctionType], file: str) -> None:
        linecache.checkcache(file)
        lines = linecache.getlines(file, functions[0].__globals__)
        hooks = {code.co_firstlineno for code in self.hooks if code.co_filename == file}
        prober = _Prober(file, lines, self._count, hooks)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("".join(lines))
                plain = _by_place(compile(tree, file, "exec", dont_inherit=True))
                tree = ast.fix_missing_locations(prober.visit(tree))
                probed = _by_place(compile(tree, file, "exec", dont_inherit=True))
        except (SyntaxError, ValueError, RecursionError):
            return
        copies = {code: probed.get(place) for place, code in plain.items()}
        firsts = set()
        for function in functions:
            if (code := copies.get(function.__code__)) is not None:
                self._probed[function] = self._bound(code)
                firsts.add(code.co_firstlineno)
        self.sites |= {n: s for n, s in prober.sites.items() if firsts.intersection(s.functions)}
        self._count += len(prober.sites)

    def _bound(self, code: CodeType) -> CodeType:
        def bind(constant: Any) -> Any:
            if isinstance(constant, CodeType):
                return self._bound(constant)
            return self if type(constant) is str and constant == _PLACEHOLDER else constant

        return code.replace(co_consts=tuple(map(bind, code.co_consts)))


def _place(function: FunctionType) -> tuple[str, int]:
    return function.__code__.co_filename, function.__code__.co_firstlineno


def _by_place(module: CodeType) -> dict[tuple[str, int, int], CodeType]:
    counts, found = Counter[tuple[str, int]](), {}
    for code in nested_code(module):
        counts[place := (code.co_qualname, code.co_firstlineno)] += 1
        found[*place, counts[place]] = code
    return found


def _call(name: str, *arguments: int) -> ast.Call:
    method = ast.Attribute(ast.Constant(_PLACEHOLDER), name, ast.Load())
    return ast.Call(method, [ast.Constant(argument) for argument in arguments], [])


class _Prober(ast.NodeTransformer):
    """Adds the probes to a module's functions."""

    def __init__(self, file: str, lines: list[str], first: int, hooks: set[int]) -> None:
        self.sites: dict[int, Site] = {}
        self._file, self._lines, self._first, self._hooks = file, lines, first, hooks
        self._functions: tuple[int, ...] = ()
        self._block: int | None = None

    def _site(self, lines: tuple[int, ...], text: str, missed: str, after: int | None) -> int:
        number = self._first + len(self.sites)
        self.sites[number] = Site(
            self._file, lines, text, missed, after, self._block, self._functions
        )
        return number

    def _statements(self, body: list[ast.stmt], *, ticks: bool = False) -> list[ast.stmt]:
        """Probe the first statement, and each that follows one with a body, which may jump."""
        probed: list[ast.stmt] = []
        block, outer = None, self._block
        for statement in body:
            if ticks and not probed:
                probed.append(ast.copy_location(ast.Expr(_call("tick")), statement))
            if block is None:
                block = self._site((), self._lines[statement.lineno - 1].strip(), "never ran", None)
                probed.append(ast.copy_location(ast.Expr(_call("hit", block)), statement))
            site = self.sites[block]
            self.sites[block] = site._replace(lines=(*site.lines, statement.lineno))
            self._block = block
            probed.append(self.visit(statement))
            if hasattr(statement, "body") or isinstance(statement, ast.Match):
                block = None
        self._block = outer
        return probed

    def _condition(self, test: ast.expr) -> ast.expr:
        """Probe both ways out of each part: `x` becomes `x and not hit(1) or hit(2)`."""
        if isinstance(test, ast.BoolOp):
            test.values = [self._condition(value) for value in test.values]
            return test
        if isinstance(test, ast.Constant):
            return test
        true, false = (_call("hit", site) for site in self._ways(test))
        if_true = ast.BoolOp(ast.And(), [self.visit(test), ast.UnaryOp(ast.Not(), true)])
        return ast.copy_location(ast.BoolOp(ast.Or(), [if_true, false]), test)

    def _later_part(self, value: ast.expr) -> ast.expr:
        site = self._site((value.lineno,), ast.unparse(value), "never ran", self._block)
        return ast.BoolOp(ast.Or(), [_call("hit", site), self._answer(value)])

    def _ways(self, test: ast.expr) -> list[int]:
        place = (test.lineno,), ast.unparse(test)
        return [self._site(*place, f"was never {way}", self._block) for way in ("true", "false")]

    def _answer(self, value: ast.expr) -> ast.expr:
        """Probe both values of a comparison that is returned, or that ends an `and` or an `or`."""
        is_negation = isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.Not)
        if not (is_negation or isinstance(value, ast.Compare)):
            return cast(ast.expr, self.visit(value))
        call = _call("answer", *self._ways(value))
        call.args.insert(0, self.visit(value))
        return ast.copy_location(call, value)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, block = self._functions, self._block
        first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
        self._functions = (*outer, first)
        start = int(ast.get_docstring(node) is not None)
        body = self._statements(node.body[start:], ticks=True)
        if first in self._hooks:
            calls = ast.Attribute(ast.Constant(_PLACEHOLDER), "calls", ast.Store())
            body.insert(0, ast.AugAssign(calls, ast.Add(), ast.Constant(1)))
        node.body[start:] = body
        self._functions, self._block = outer, block
        return node

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef):
            return self.visit_FunctionDef(node)
        if not self._functions or isinstance(node, ast.ClassDef):
            return self.generic_visit(node)
        if isinstance(node, ast.Assert):  # A failed assertion is no branch to look for.
            return node
        if isinstance(node, ast.BoolOp):  # Not a test, so its value must be kept.
            node.values = [self.visit(node.values[0]), *map(self._later_part, node.values[1:])]
            return node
        for field, value in ast.iter_fields(node):
            setattr(node, field, self._field(node, field, value))
        return node

    def _field(self, node: ast.AST, field: str, value: Any) -> Any:
        if field == "test":
            return self._condition(value)
        if field == "value" and isinstance(node, ast.Return) and value is not None:
            return self._answer(value)
        if field == "ifs":
            return [ast.UnaryOp(ast.Not(), _call("tick")), *map(self._condition, value)]
        if field in ("annotation", "pattern"):
            return value
        if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
            is_loop = field == "body" and isinstance(node, ast.For | ast.While)
            return self._statements(value, ticks=is_loop)
        if isinstance(value, list):
            return [self.visit(each) if isinstance(each, ast.AST) else each for each in value]
        return self.visit(value) if isinstance(value, ast.AST) else value
