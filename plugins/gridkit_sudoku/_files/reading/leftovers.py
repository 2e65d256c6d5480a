"""Telling whether text that no layout has read looks like a variant's rules, damaged.

Titles and ids can look so too. Such text is therefore an error only beside a puzzle that needs
more rules, as it has no solution or several. Until that is known, it waits in `Record.unread`.
"""

import difflib
import functools
import re

_NAMES = ("variant", "regions", "cages", "diagonals", "main_diagonals", "rules", "kind")
_KEY = re.compile(r"""([^\s"'=:]{4,15}+)["']? ?[=:]\W{0,3}?(?:[\[({]|x\b|true\b)""")
_CELLS = re.compile(r"""[, ]"?\d+"?[)\]}],? ?[(\[{]+"?\w\w?\b|\d[:;] ?(r\d\d?c\d|\d\d?,\d\d?;)""")
_NUMBER = re.compile(r"\d+")
_BARE_NUMBERS = re.compile(r"\d+([ ,;]+\d+){2,}")
_MANY_NUMBERS = 40  # More than any title or statistics have.
_ROW_OF_LABELS = re.compile(r"(?=.*?(\w)\W?\1)([a-i]\W?){3,25}+.?([a-i]\W?){0,25}+$")
_DOUBLED = re.compile(r"([^\W0x_])(?=\1)")  # Unlike digits, labels often equal their neighbours.


@functools.lru_cache(maxsize=256)
def is_like_a_name(word: str) -> bool:
    """Whether a word is the name of a rule, or misses one by a character or so."""
    return bool(difflib.get_close_matches(word.lower(), _NAMES, cutoff=0.8))


def unread(line: int, text: str, grid: str = "", above: str = "") -> tuple[int, str] | None:
    """The line and its text but for any `grid`, if that names a rule, lists cells or has labels."""
    if len(text) < (len(grid) + 10 if grid else 4) or grid not in text:
        return None
    rest = text.replace(grid, "")[:2000]
    lower, area = rest.lower(), len(grid) or max(len(rest), 48)
    is_named = any(map(is_like_a_name, _KEY.findall(lower)))
    has_labels = 6 * len(_DOUBLED.findall(lower)) >= area or _ROW_OF_LABELS.match(lower)
    has_cells = _CELLS.search(lower) or _lists_numbers(rest, above)
    return (line, rest) if is_named or has_labels or has_cells else None


def _lists_numbers(text: str, above: str) -> bool:
    """A line with a few small numbers may be a size or a time, but two such lines are a list."""
    if _BARE_NUMBERS.fullmatch(above) and _BARE_NUMBERS.fullmatch(text):
        return True
    numbers, before = _NUMBER.findall(text), _NUMBER.findall(above[:2000])
    are_small = min(len(numbers), len(before)) >= 3 and max(map(len, numbers + before)) <= 3
    is_list = are_small and set(re.findall(r"[^\w ]", text)) == set(re.findall(r"[^\w ]", above))
    return is_list or len(numbers) >= _MANY_NUMBERS
