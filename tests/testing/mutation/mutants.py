"""Small changes to one function, made in memory."""

import ast
import contextlib
import copy
import inspect
import linecache
from pathlib import Path
from typing import NamedTuple

from gridkit.testing._coverage.authors_functions import nested_code

SWAPS = {
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In], ast.Lt: [ast.LtE], ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE], ast.GtE: [ast.Gt], ast.Add: [ast.Sub], ast.Sub: [ast.Add],
    ast.BitOr: [ast.BitAnd], ast.And: [ast.Or], ast.Or: [ast.And],
}  # fmt: skip


def changed(node, **fields):
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def without_each(items):
    return [items[:at] + items[at + 1 :] for at in range(len(items))]


def replacements(node, function):
    """Each kind of change to a node, with the node that takes its place."""
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                for new in SWAPS.get(type(op), ()):
                    yield "comparison", changed(node, ops=[*ops[:at], new(), *ops[at + 1 :]])
        case ast.BoolOp(op=op, values=values):
            yield "and/or", changed(node, op=SWAPS[type(op)][0]())
            for rest in without_each(values):
                yield "condition dropped", changed(node, values=rest) if rest[1:] else rest[0]
        case ast.BinOp(op=op) if type(op) in SWAPS:
            yield "operator", changed(node, op=SWAPS[type(op)][0]())
            yield "term dropped", node.left
        case ast.UnaryOp(op=ast.Not()):
            yield "negation", node.operand
        case ast.If():
            yield "check dropped", changed(node, test=ast.Constant(False))
        case ast.IfExp():
            yield "case dropped", node.body
            yield "case dropped", node.orelse
        case ast.comprehension(ifs=[_, *_]):
            yield "check dropped", changed(node, ifs=[])
        case ast.Constant(value=bool()):
            yield "constant", ast.Constant(not node.value)
        case ast.Constant(value=int()):
            yield "constant", ast.Constant(node.value + 1)
            yield "constant", ast.Constant(node.value - 1)
        case ast.Call(keywords=[_, *_]):
            for rest in without_each(node.keywords):
                yield "argument dropped", changed(node, keywords=rest)
        case ast.JoinedStr(values=values) if function == "__str__":
            for rest in without_each(values):
                yield "text dropped", changed(node, values=rest)
        case ast.Expr(value=ast.Call()) | ast.AugAssign():
            yield "statement dropped", ast.Pass()
        case ast.Name(id="player", ctx=ast.Load()) if function.startswith("private"):
            yield "wrong player", ast.parse("(turn.player or player)", mode="eval").body
        case ast.Return() if function == "redeal":
            yield "truth returned", ast.parse("return turn.state").body[0]


def brief(node):
    return ast.unparse(node).strip().splitlines()[0][:70]


class Mutant(NamedTuple):
    function: object
    kind: str
    description: str
    node: int
    replacement: int

    @contextlib.contextmanager
    def installed(self):
        original = self.function.__code__
        module, nodes = parsed(self.function)
        node = nodes[self.node]
        new = list(replacements(node, self.function.__name__))[self.replacement][1]

        class Replacer(ast.NodeTransformer):
            def visit(self, each):
                return new if each is node else self.generic_visit(each)

        source, file = ast.unparse(Replacer().visit(module)) + "\n", "<mutant>.py"
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        codes = nested_code(compile(source, file, "exec", dont_inherit=True))
        self.function.__code__ = next(c for c in codes if c.co_qualname == original.co_qualname)
        try:
            yield
        finally:
            self.function.__code__ = original
            del linecache.cache[file]


def parsed(function):
    """A function's module, and the nodes of its body."""
    module = ast.parse(Path(inspect.getsourcefile(function)).read_text(encoding="utf-8"))
    definition = next(
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef)
        and min(n.lineno for n in (node, *node.decorator_list)) == function.__code__.co_firstlineno
    )
    return module, [node for statement in definition.body for node in ast.walk(statement)]


def mutants_of(function, only=None):
    """Every mutant; or with `only`, those that drop one of these keyword arguments."""
    for at, node in enumerate(parsed(function)[1]):
        for number, (kind, new) in enumerate(replacements(node, function.__name__)):
            what = f"{brief(node)}  ->  {brief(new)}"
            if kind == "argument dropped":
                (what,) = {k.arg for k in node.keywords} - {k.arg for k in new.keywords}
            if only is None or what in only:
                where = f"{function.__qualname__}:{getattr(node, 'lineno', '')}"
                yield Mutant(function, kind, f"{where}: {what}", at, number)
