"""Values from JSON and from Python's literals, with their lines. The standard parsers read them."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._files.reading.cells import shortened

_PARSER = json.JSONDecoder(object_pairs_hook=shortened)
_MOST = 1 << 24  # Characters in one value, or in one item of a list at the top.
_MARK = re.compile(r"\S")
_NAMES = {"null": None, "nan": None, "NaN": None, "true": True, "false": False}
_MARKS_AFTER = {"[": "]", ",": "]", "]": "["}
"""The mark that may follow each of a top-level list's, in place of a value."""


def json_values(chunks: Iterable[str], line: int) -> Iterator[tuple[int, Any]]:
    """The values of JSON or JSON Lines. A list at the top gives its items, and then `{}`."""
    chunks, text, at, marks, has_more = iter(chunks), "", 0, "[", True
    while (mark := _MARK.search(text, at)) or has_more or marks != "[":
        start = mark.start() if mark else len(text)
        line, at = line + text.count("\n", at, start), start
        if mark and mark[0] in marks:
            at, marks = at + 1, _MARKS_AFTER[mark[0]]
            yield from [(line, {})] if mark[0] == "]" else ()
            continue
        if marks == ",]" and (mark or not has_more):
            raise FormatError(f"line {line}: bad JSON: expected , or ]")
        try:
            value, end = _PARSER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            if not has_more:
                line += text.count("\n", at, error.pos)
                raise FormatError(f"line {line}: bad JSON: {error.msg}") from None
            end = len(text)
        except (RecursionError, ValueError) as error:
            raise FormatError(f"line {line}: bad JSON: {error}") from None
        if len(text) - end > 2 or not has_more:  # Otherwise it is cut off, or a number may go on.
            yield line, value
            line, at, marks = line + text.count("\n", at, end), end, "[" if marks == "[" else ",]"
        elif (length := len(text) - at) > _MOST:
            raise FormatError(f"line {line}: bad JSON, or one value of more than 16 MB")
        else:
            text, at = text[at:], 0
            while len(text) <= 2 * length and (chunk := next(chunks, "")):
                text += chunk
            has_more = len(text) > length


class _AsLiteral(ast.NodeTransformer):
    """Rewrites `np.array(x)` as `x`, `null` as `None`, and any key as a string. Nothing is run."""

    def visit_Call(self, node: ast.Call) -> Any:
        return self.visit(node.args[0]) if len(node.args) == 1 else node

    def visit_Name(self, node: ast.Name) -> Any:
        return ast.Constant(_NAMES[node.id]) if node.id in _NAMES else node

    def visit_Dict(self, node: ast.Dict) -> Any:
        keys = [key and ast.Constant(ast.unparse(key).strip("'")) for key in node.keys]
        if len({ast.dump(key) for key in keys if key}) < len(keys):
            raise ValueError("a key comes twice")
        return ast.Dict([*keys], list(map(self.visit, node.values)))


def python_values(source: str, line: int) -> Iterator[tuple[int, Any]]:
    """The values in Python source, if it has nothing else. Variables are the keys of an object."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body: list[Any] = ast.parse(source.strip(" ")).body
        nodes = [node for node in body if not re.match(r"import |from |print\(", ast.unparse(node))]
        values = [ast.literal_eval(_AsLiteral().visit(node.value)) for node in nodes]
        names = [ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign)]
        if len(set(names)) == len(values) and not re.search("state|unsolved", " ".join(names)):
            values = [dict(zip(names, values, strict=True))]
        texts = list(map(json.dumps, values))
    except (SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError):
        return
    if len(texts) == 1 or all(re.search(r"[{]|.\[", text) for text in texts):  # Not a row a line.
        for text, node in zip(texts, nodes, strict=False):
            yield from json_values([text], line + node.lineno - 1)
