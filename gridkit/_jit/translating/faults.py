"""Turns Numba's error, which may run to pages, into a reason and the author's line."""

import linecache
import re
from pathlib import Path

_PLACE = re.compile(r'File "(.+?)", line (\d+)|(?:During: .* at|Raised from) (.+?)(?: \(|:)(\d+)')
_NOT_THE_AUTHORS = re.compile(r"(^|[/\\])(numba|gridkit[/\\]compiled)[/\\]|^<string>")
_PREAMBLE = "Failed in", "- Resolution failure"


def fault(error: Exception) -> str:
    """Why Numba could not compile the rules, and the innermost line of the game's that it names."""
    text = re.sub(r"\x1b\[[0-9;]*m|[#_][0-9a-f]{16}\b", "", str(error))
    reason = _reason(text) or repr(error)
    for quoted, number, bare, bare_number in _PLACE.findall(text):
        path, line = quoted or bare, int(number or bare_number)
        if not _NOT_THE_AUTHORS.search(path):
            path = str(Path(path).resolve())  # Numba's is often relative.
            source = linecache.getline(path, line).strip()
            return f'{reason}\n  File "{path}", line {line}\n    {source}'
    return reason


def _reason(text: str) -> str | None:
    if ours := re.search(r"TypingError: (a tuple, or .*)", text):
        return ours[1]
    if call := re.search(r"No implementation of function .*\s+>>> (.*)", text):
        return f"it cannot do {call[1]}"
    lines = (line.strip() for line in text.splitlines())
    reason = next((line for line in lines if line and not line.startswith(_PREAMBLE)), None)
    return reason and reason.partition(" Raised from")[0]
