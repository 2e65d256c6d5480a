"""How a genre's cells look, unless it says otherwise."""

from typing import Any

import attrs

from gridkit._rules.look import Look
from gridkit.puzzles._moves import Cell
from gridkit.puzzles._play import Sheet
from gridkit.puzzles._unknowns import SYMBOLS, Border, Shading

_PRINTED, _ENTERED, _BROKEN, _FAINT, _LINE = 0x1C2333, 0x2456B3, 0xC62828, 0x667085, 0x2456B3
_CROSSED, _TINT = Look(disc=0x9AA4B5, shape="cross"), 0xDDE8FB


def look(sheet: Sheet, cell: Cell, printed: Look, is_given: bool) -> Look:
    """The player's entries, on top of what is `printed` in the cell."""
    fields: dict[str, Any] = {}
    names = [printed.name or printed.text]
    kind = sheet.problem._in_cells
    if cell.value is not None and isinstance(kind, Shading):
        if cell.value:
            shown = attrs.asdict(kind.look, recurse=False)
            fields = {key: shown[key] for key in ("color", "disc", "shape", "text") if shown[key]}
        elif printed.text:  # A cross would hide the clue.
            fields = {"color": _TINT}
        else:
            fields = {"disc": _CROSSED.disc, "shape": _CROSSED.shape}
        names.append((kind.name or "shaded") if cell.value else "crossed out")
    elif cell.value is not None:
        ink = _BROKEN if cell.is_broken else _PRINTED if is_given else _ENTERED
        fields = {"text": SYMBOLS[cell.value], "ink": ink, "italic": not is_given}
        names = [f"{fields['text']}, given"] if is_given else [*names, fields["text"]]
    elif cell.marks:
        marks = [SYMBOLS[mark] for mark in cell.marks]
        fields = {"text": "".join(marks), "marks": marks, "ink": _FAINT}
        names.append(f"marks {' '.join(marks)}")
    if cell.lines:
        fields["edges" if sheet.edge is Border else "spokes"] = dict.fromkeys(cell.lines, _LINE)
        names.append(f"lines: {', '.join(cell.lines)}")
    if cell.crosses:
        fields["signs"] = dict.fromkeys(cell.crosses, "\N{MULTIPLICATION SIGN}")
        names.append(f"crossed out: {', '.join(cell.crosses)}")
    name = ", ".join(filter(None, [*names, "breaks a rule" * cell.is_broken])) or "empty"
    return attrs.evolve(printed, **fields, alert=cell.is_broken, name=name)
