"""Rewrites two kinds of ordinary Python that Numba refuses: generator expressions, and `super()`.

    any(self.traps(at) for at in self.grid)    becomes    _lifted_0(self.grid, self)

where `_lifted_0` is a new function with a plain loop. `all`, `sum` and `next` are treated alike,
and any other generator expression becomes a list. Lines keep their numbers, for Numba's errors.
"""

import ast
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

# For each function of a generator: what to do with an item, and what to do after the last.
_LOOPS = {
    "any": ("if _item: return True", "return False"),
    "all": ("if not _item: return False", "return True"),
    "sum": ("_extra += _item", "return _extra"),
    "next": ("return _item", "return _extra"),
}


def rewritten(function: FunctionType, state_class: type) -> FunctionType:
    """An equivalent function; or the same one, if it needs no change or its source is lost."""
    code = function.__code__
    if not any(c.co_name == "<genexpr>" or "super" in c.co_names for c in codes_in(code)):
        return function
    if (definition := _definition(function)) is None:
        return function
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    scope = function.__globals__ | {name: cell.cell_contents for name, cell in cells}
    rewriter = _Rewriter(definition, scope, state_class)
    definition.body = [rewriter.visit(statement) for statement in definition.body]
    module = ast.fix_missing_locations(ast.Module([definition, *rewriter.lifted], []))
    made = {c.co_name: c for c in _constants(compile(module, code.co_filename, "exec"))}
    for lifted in rewriter.lifted:
        scope[lifted.name] = FunctionType(made[lifted.name], scope)
    twin = FunctionType(made[code.co_name], scope, None, function.__defaults__)
    twin.__kwdefaults__, twin.__annotations__ = function.__kwdefaults__, function.__annotations__
    twin.__qualname__ = function.__qualname__
    return twin


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A code object, and all that are nested in it."""
    yield code
    for inner in _constants(code):
        yield from codes_in(inner)


def _constants(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _definition(function: FunctionType) -> ast.FunctionDef | None:
    """The function's syntax tree, unless its file has been edited since it was imported."""
    code = function.__code__
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
    except SyntaxError:
        return None
    if code not in codes_in(compile(tree, code.co_filename, "exec", dont_inherit=True)):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = node.decorator_list[0] if node.decorator_list else node
            if first.lineno == code.co_firstlineno:
                return node
    return None


class _Rewriter(ast.NodeTransformer):
    def __init__(self, definition: ast.FunctionDef, scope: dict[str, Any], owner: type) -> None:
        self.lifted: list[ast.FunctionDef] = []
        self._definition, self._scope, self._owner = definition, scope, owner
        self._locals = _names([definition], ast.Store)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super"), []), method)):
                parent: Any = super(self._scope["__class__"], self._owner)
                self._scope[name := f"_super_{method}"] = getattr(parent, method)
                node.func = ast.Name(name, ast.Load())
                node.args.insert(0, ast.Name(self._definition.args.args[0].arg, ast.Load()))
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items, *extra], []):
                is_builtin = name not in self._scope and name not in self._locals
                if is_builtin and name == "tuple":
                    return self.visit_GeneratorExp(items)
                if is_builtin and name in _LOOPS:
                    self.generic_visit(items)
                    return self._lift(name, items, [self.visit(argument) for argument in extra])
        return self.generic_visit(node)

    def _lift(self, kind: str, items: ast.GeneratorExp, extra: list[ast.expr]) -> ast.Call:
        source, items.generators[0].iter = items.generators[0].iter, ast.Name("_source", ast.Load())
        free = sorted((_names([items], ast.Load) & self._locals) - _bound(items))
        name = f"_lifted_{self._definition.lineno}_{len(self.lifted)}"
        each, after = _LOOPS[kind]
        if kind == "next" and not extra:
            after = "raise StopIteration"
        text = f"def {name}(_source, _extra, {', '.join(free)}):\n _item = 0\n {each}\n {after}"
        function: Any = ast.parse(text).body[0]
        for part in ast.walk(function):
            ast.copy_location(part, items)
        *body, last = function.body
        body[0].value = items.elt
        for loop in reversed(items.generators):
            for test in reversed(loop.ifs):
                body = [ast.If(test, body, [])]
            body = [ast.For(loop.target, loop.iter, body, [])]
        function.body = [*body, last]
        self.lifted.append(function)
        arguments = [source, *(extra or [ast.Constant(0)])]
        arguments += [ast.Name(variable, ast.Load()) for variable in free]
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), arguments, []), items)


def _bound(items: ast.GeneratorExp) -> set[str]:
    """The variables of a generator's loops, and of the comprehensions inside it."""
    loops = [node for node in ast.walk(items) if isinstance(node, ast.comprehension)]
    return _names([loop.target for loop in loops], ast.Store)


def _names(trees: list[Any], use: type) -> set[str]:
    """The names that are loaded, or stored. A parameter counts as stored."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}
    return names | {node.arg for node in nodes if isinstance(node, ast.arg) and use is ast.Store}
