"""Records from XML: OpenSudoku, KSudoku, an element that holds a puzzle's text, or a table."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gridkit import FormatError
from gridkit_sudoku._files.reading import leftovers
from gridkit_sudoku._files.reading.records import Record, Records
from gridkit_sudoku._files.reading.symbols import AtLine, Decoder
from gridkit_sudoku._files.reading.text import read_inner_text
from gridkit_sudoku._files.shapes import with_units
from gridkit_sudoku._geometry import geometry
from gridkit_sudoku._puzzle import Puzzle

_MOST_PENDING = 1 << 20
_MAX_DEPTH = 100
_HOLDERS = {"puzzle", "givens", "grid", "board", "sudoku", "problem"}
_RULES = {"cage", "cages", "regions", "jigsaw"}
_EXPECTED = {*_HOLDERS, *_RULES, "row", "td"}  # To hold the text of a grid.
_TRACE = Element("read")
_GRID_TEXT = re.compile(r"[0-9.]{40}")
_KSUDOKU_SUMS = ("0", "4")  # Its numbers for no operator, and for addition.


def _opensudoku(element: Element, decoder: Decoder, line: int) -> list[Record]:
    data = element.get("cells_data") or element.get("data", "")
    is_game = element.tag == "game" and bool(data or not (len(element) or element.text))
    if is_game or len(data) == 81 or data.startswith("version:"):
        return [Record(line, decoder.decode(_opensudoku_cells(data)), is_new=True)]
    return []


def _opensudoku_cells(data: str) -> Sequence[str]:
    """A game in progress has "version: N", then digit|marks...|editable| for each cell."""
    if not (match := re.match(r"version:\s*(\d)\s*(.*)", data, re.DOTALL)):
        return "".join(data.split())
    if not 1 <= int(match[1]) <= 5:
        raise FormatError(f"OpenSudoku data of version {match[1]}; versions 1 to 5 are read")
    text = match[2].replace("||", "|") if match[1] == "2" else match[2]  # It may double a bar.
    fields, count = text.strip().removesuffix("|").split("|"), max(int(match[1]), 3)
    flags = fields[count - 1 :: count]
    if len(fields) != 81 * count or not {"0", "1"}.issuperset(flags):
        raise FormatError(f"the OpenSudoku data is not 81 cells of {count} fields")
    return [digit * (flag == "0") for digit, flag in zip(fields[::count], flags, strict=True)]


def _ksudoku(element: Element, decoder: Decoder, line: int) -> list[Record]:
    """Cells are letters from b for 1, column by column. A graph lists units and cages."""
    if element.tag != "puzzle" or (graph := element.find("graph")) is None:
        return []
    values, size = element.findtext("values", "").strip(), _number(graph.get("order", ""))
    kind, is_mathdoku = graph.get("type"), graph.get("specific-type") == "Mathdoku"
    if len(values) != size * size or kind not in ("sudoku", "custom") or is_mathdoku:
        name = graph.get("name") or kind
        raise FormatError(f"a KSudoku {name} of {len(values)} cells, which gridkit cannot play")
    if odd := re.search("[^_b-z]", values):
        raise FormatError(f"{odd[0]!r} is not a KSudoku cell")
    if any(cage.get("operator", "0") not in _KSUDOKU_SUMS for cage in graph.iter("cage")):
        raise FormatError("a KSudoku cage that is not a sum, which gridkit cannot play")

    def cells(group: Element) -> list[int]:
        written = map(_number, (group.text or "").split())
        return [n % size * size + n // size if n < size * size else n for n in written]

    by_rows = "".join(values[row::size] for row in range(size))
    givens = Puzzle(0 if letter == "_" else ord(letter) - ord("a") for letter in by_rows)
    has_boxes = any(g.get("withblocks", "1") == "1" for g in graph.iter("sudokugroups"))
    boxes = geometry(givens.box[::-1]).boxes if has_boxes or kind == "sudoku" else ()
    units = [*boxes, *map(cells, graph.iter("clique"))]
    cages = [(_number(cage.get("value", "")), cells(cage)) for cage in graph.iter("cage")]
    return [Record(line, with_units(givens.cells, units, cages), is_new=True)]


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", text):
        raise FormatError(f"expected a number, not {text[:20]!r}")
    return int(text)


def _text(element: Element, decoder: Decoder, line: int) -> list[Record]:
    """An element such as <puzzle> whose text is the puzzle, or whose rows are."""
    rows = list(element.iter("tr")) if element.tag == "table" else element.findall("row")
    if not rows and (len(element) or element.tag not in _HOLDERS | _RULES):
        return []
    texts = [",".join(map(_words, row)) or _words(row) for row in rows] or [element.text or ""]
    return read_inner_text("\n".join(texts), decoder, line)


def _words(element: Element) -> str:
    if element.attrib.keys() - {"class", "style", "id", "align"} and element.tag == "cell":
        raise FormatError("an XML element with attributes for each cell; write the rows as text")
    return " ".join("".join(element.itertext()).split())


_LAYOUTS = (_opensudoku, _ksudoku, _text)
"""Each takes an element that has just ended, and returns its records if it has that form."""


def read_xml(chunks: Iterator[str], decoder: Decoder, first_line: int) -> Records:
    """Only the elements since the last record are kept, for the layouts to look at."""
    parser, builder, found = expat.ParserCreate(), TreeBuilder(), list[Record]()
    opened: list[tuple[Element, int]] = []
    texts = [""]  # What the last two elements held besides a grid.

    def refuse(cause: str) -> NoReturn:
        raise FormatError(f"line {parser.CurrentLineNumber + first_line - 1}: {cause}") from None

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(opened) > _MAX_DEPTH:
            refuse(f"XML nested more than {_MAX_DEPTH} deep")
        element = builder.start(name.lower(), {key.lower(): v for key, v in attributes.items()})
        opened.append((element, parser.CurrentLineNumber + first_line - 1))

    def data(text: str) -> None:
        is_grid = _GRID_TEXT.search(text) and text.strip(". \n")
        if is_grid and (tag := opened[-1][0].tag) not in _EXPECTED and "solution" not in tag:
            refuse('a puzzle outside <game data="">')
        builder.data(text)

    def end(name: str) -> None:
        builder.end(name.lower())
        tags, (element, line) = [parent.tag for parent, _ in opened], opened.pop()
        if "graph" in tags or "solution" in "".join(tags[-3:]):
            return
        with AtLine(line):
            new = next(filter(None, (layout(element, decoder, line) for layout in _LAYOUTS)), [])
        if element.tag in _RULES and (element.tag == "cage" or not any(r.rules for r in new)):
            refuse(f"<{name}> is a variant's rule in an unknown form")
        found.extend(new)
        if element.tag not in _EXPECTED and not len(element):
            least = 16 * len(new)  # Beside a grid, a shorter attribute is an id or a time.
            fields = (f"{k}={v}" for k, v in element.items() if len(v) >= least and "data" not in k)
            texts[:] = texts[-1], " ".join([*fields, element.text or ""]).strip()
            if unread := leftovers.unread(line, texts[1], above=texts[0]):
                found.append(Record(line, unread=unread))
        for parent, _ in opened if new else ():
            parent[:] = [_TRACE]

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, pending = data, 0
    for handler in ("EntityDeclHandler", "SkippedEntityHandler"):
        setattr(parser, handler, lambda *_: refuse("XML entities are not expanded"))
    for chunk in itertools.chain([next(chunks).lstrip()], chunks, [""]):
        try:
            parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            refuse(f"bad XML: {expat.ErrorString(error.code)}")
        finally:
            yield from found  # Those before any damage, too.
        if (pending := 0 if found else pending + len(chunk)) > _MOST_PENDING:
            refuse("more than 1 MB of XML without a puzzle")
        found.clear()
