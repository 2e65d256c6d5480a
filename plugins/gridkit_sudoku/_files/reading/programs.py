"""The one-line forms of other programs.

A recogniser takes a line, and returns its puzzle, or `None` if the line has another form. If the
line has its form but is damaged, it raises `FormatError` or `OptionsError`.
"""

import contextlib
import re
from urllib.parse import unquote

from gridkit import FormatError, OptionsError
from gridkit_sudoku._files import solo
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._files.shapes import by_label, with_units
from gridkit_sudoku._puzzle import Puzzle

_NINE = Decoder(9, None, None)  # These forms have their own symbols, whatever the caller stated.
_SOLO = re.compile(rf"""(?:^|[\s,;"'#])(?=\d\d?[xj])({solo.PARAMETERS})([:#])([^\s;"']+)""")


def _solo(text: str) -> Puzzle | None:
    """A game id from Tatham's Solo, alone, in a table or in a link."""
    if not (match := _SOLO.search(unquote(text).lower())):
        return None
    parameters, high, wide, flags, mark, description = match.groups()
    if mark == "#":
        raise FormatError("a Solo seed, which only Solo can expand; use the game id (Specific)")
    parts = description.split(",")
    side = int(high) * int(wide or 1)
    is_plain = re.fullmatch("[^a-wyz]*" if side <= 9 else "[^h-wyz]*", parts[0])
    if is_plain and not flags and len(parts[0]) in (side, side * side):
        with contextlib.suppress(FormatError, OptionsError):
            return solo.from_id(parameters, parts[0])
        return None  # A size before an ordinary line of cells.
    count = 1 + ("j" in flags or wide == "1") + 2 * ("k" in flags)
    has_more_rules = any(re.fullmatch("[a-z]*_[a-z_]{9,}", part) for part in parts[count:])
    return solo.from_id(parameters, ",".join(parts if has_more_rules else parts[:count]))


def _hodoku(text: str) -> Puzzle | None:
    """HoDoKu's library format, `:0000:x:CELLS:...`. A + marks a digit that is not a given."""
    match = re.search(r"""(?:^|[\s,;"]):(?:\d{4}[^:]{0,9}|x):[^:]{0,20}:([^:]{26,})""", text)
    cells = match[1] if match else text.partition(":")[0]
    if not match and not (cells.count("+") > 1 and re.fullmatch(r"(\+?[1-9]|[.0]){81}", cells)):
        return None
    return _NINE.decode(list(re.sub(r"\+[1-9]", "0", cells)))


def _tagged(text: str) -> Puzzle | None:
    """A letter before each cell: g for a given, v for a player's digit, c for candidates."""
    if not re.fullmatch(r"(?:[gv][1-9]|c[1-9]{0,9}){40,}", text):
        return None
    return _NINE.decode(re.findall(r"g(\d)|[vc]", text))


def _sumocue(text: str) -> Puzzle | None:
    """SumoCue's jigsaw: `=6J0` is a 6 in region 0."""
    if not text.lower().startswith("sumocuev1"):
        return None
    if not re.fullmatch(r"(=\dJ\d)+", text[9:], re.IGNORECASE | re.ASCII):
        raise FormatError("a SumoCue line that is damaged or has cages; only its jigsaws are read")
    return with_units(_NINE.decode(text[10::4]).cells, by_label(text[12::4]).values())


def _jsudoku(text: str) -> Puzzle | None:
    """JSudoku's killer, `3x3::k:` and for each cell 256 times its cage's sum plus a cage number."""
    if not (match := re.fullmatch(r"3x3:(d?):k:(.*?):?", text, re.IGNORECASE)):
        return None
    if not re.fullmatch(r"\d{1,5}(:\d{1,5}){80}", match[2]):
        raise FormatError("a JSudoku killer must have 81 numbers between colons")
    cages = by_label(map(int, match[2].split(":")))
    summed = [(code // 256, cells) for code, cells in cages.items() if code >= 256]
    return Puzzle([0] * 81, diagonals=bool(match[1]), cages=summed)


def recognised(text: str) -> Puzzle | None:
    """The puzzle of a line in one of these forms."""
    if len(text) < 81 and not re.search("[:#%=]", text):  # Most lines need no more than this.
        return None
    forms = (_jsudoku, _solo, _hodoku, _sumocue, _tagged)
    return next(filter(None, (recognise(text) for recognise in forms)), None)
