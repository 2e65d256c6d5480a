"""From text to records. The form of a whole text is told by how it begins."""

import contextlib
import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator

from gridkit import FormatError
from gridkit_sudoku._files import solo
from gridkit_sudoku._files.reading.literals import json_values, python_values
from gridkit_sudoku._files.reading.records import Record, Records
from gridkit_sudoku._files.reading.symbols import AtLine, Decoder
from gridkit_sudoku._files.reading.text import read_text
from gridkit_sudoku._files.reading.values import read_values
from gridkit_sudoku._files.reading.xml_records import read_xml

_HEAD = 4096
_MOST_WHOLE = 1 << 20  # Characters of a form that cannot be streamed.
_SAVE = re.compile(r"^(GAME|CPARAMS|DESC)\s{0,4}:(\d{1,5}):(.*)", re.MULTILINE | re.IGNORECASE)


def read_document(text: Iterable[str], decoder: Decoder, line: int = 1) -> Records:
    """The records of a text that comes in chunks, each of which ends where a line does."""
    head = next(chunks := iter(text), "")
    if comments := re.match(r"(//.*\n)++(?=\s*[\[{])", head):  # Above JSON.
        head, line = head[comments.end() :], line + comments[0].count("\n")
    read = next(read for start, read in _FORMS if re.match(f"(?is){start}", head[:_HEAD]))
    if isinstance(read, str):
        raise FormatError(f"this is {read}")
    return read(itertools.chain([head], chunks), decoder, line)


def _whole(chunks: Iterator[str], what: str = "") -> str:
    """All the text, or a little more than the limit. If it says `what` it is, that is an error."""
    text = ""
    while len(text) <= _MOST_WHOLE and (chunk := next(chunks, "")):
        text += chunk
    if len(text) > _MOST_WHOLE and what:
        raise FormatError(f"{what} of more than 1 MB")
    return text


def _solo_save(chunks: Iterator[str], decoder: Decoder, line: int) -> Records:
    found = _SAVE.findall(_whole(chunks, "a save"))
    fields = {key.upper(): v.strip().lower() for key, n, v in found if len(v.strip()) == int(n)}
    if len(fields) < 3:
        raise FormatError("a save of Tatham's puzzles whose GAME, CPARAMS or DESC is damaged")
    if fields["GAME"] != "solo":
        raise FormatError(f"a save of Tatham's {fields['GAME'][:20].title()}, not of Solo")
    with AtLine(line):
        return iter([Record(line, solo.from_id(fields["CPARAMS"], fields["DESC"]))])


def _fenced(chunks: Iterator[str], decoder: Decoder, line: int) -> Records:
    """Markdown whose blocks of code each have a form of their own."""
    text = _whole(chunks, "Markdown with JSON or XML in it")
    for part in re.split("(?m)^ *(?:```|~~~).*$", text):
        yield from read_document([part], decoder, line)
        line += part.count("\n")


def _wrapped_ipuz(chunks: Iterator[str], decoder: Decoder, line: int) -> Records:
    text = _whole(chunks, "an ipuz file").rstrip().removesuffix(";").removesuffix(")")
    return read_values(json_values([text.replace("ipuz(", "", 1)], line), decoder)


def _bracketed(chunks: Iterator[str], decoder: Decoder, line: int) -> Records:
    """JSON; or else Python's literals; or else rows in brackets, as NumPy or C has them."""
    text = _whole(chunks)
    chunks, is_json = itertools.chain([text], chunks), _is_json(text[:_HEAD])
    if len(text) <= _MOST_WHOLE:
        with contextlib.suppress(FormatError):
            if is_json:
                return read_values(list(json_values([text], line)), decoder)
        try:
            if any(found := list(read_values(python_values(text, line), decoder))):
                return iter(found)
        except FormatError:
            if is_json or re.search("[{]|cage|region", text):  # As rows, it would lose its rules.
                raise
    if is_json:
        return read_values(json_values(chunks, line), decoder)
    return read_text(chunks, decoder, line)


def _is_json(head: str) -> bool:
    """Whether it is JSON, perhaps damaged, rather than rows in brackets."""
    if re.match(r'[\s\[]*\{\s*(["}]|$)|\s*\[\s*[-\[{"\d].*":', head, re.DOTALL):
        return True
    try:
        value, end = json.JSONDecoder().raw_decode(text := head.strip())
    except json.JSONDecodeError as error:
        return error.pos > max(len(text) - 5, 0) or error.msg.startswith("Unterminated")
    except (RecursionError, ValueError):
        return True
    is_row = not isinstance(value, list) or (
        0 < len(value) <= 26 and max(map(len, map(str, value))) < 5
    )
    return end == len(text) or (not is_row and text[end:].lstrip()[0] in "[{")


_FORMS: tuple[tuple[str, str | Callable[[Iterator[str], Decoder, int], Records]], ...] = (
    (r"(.*\n)? *SAVEFILE:\d+:Simon\sTatham", _solo_save),
    (r"\s*(<[?!][^>]*>\s*)*<svg", "an SVG image, not a puzzle's text"),
    (r"\s*<!doctype html", "a web page; copy the puzzle into a text file"),
    (r"\{\\rtf", "a rich text document; save it as plain text"),
    (r"\s*<(?!NA>)[?!A-Z]", read_xml),
    (r"\s*ipuz\(", _wrapped_ipuz),
    (r"(.*\n)? *(```|~~~)\w*\s*(\[\s*)?(\{\s*\"|<[?!A-Z])", _fenced),
    (r"\s*(\[[\d ]\]){4}", read_text),  # A bracket round each cell.
    (r"(\s*(#|import |\w+ *= *\d)[^\n]*+)*+\s*(\w+ *= *)?[\w.]*[\[({]", _bracketed),
    ("", read_text),
)
"""How each form begins, and its reader, or what it is if it is not read. The first fit is taken."""
