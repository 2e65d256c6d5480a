"""Cells as a few characters, for a terminal."""

import colorsys
import re
from collections import Counter
from collections.abc import Mapping

from gridkit._rules.look import Look
from gridkit._values.position import Position
from gridkit.draw._cells import shortened, square_color
from gridkit.draw._figures import channels, columns, lightness, printable
from gridkit.draw._subject import Subject

SHADES = "░", "▒", "█"
_SHAPES = {  # Dark, and light.
    "disc": "●○", "square": "■□", "diamond": "◆◇", "ring": "◎◎", "dot": "••", "cross": "✕✕",
    "star": "★☆",
}  # fmt: skip
_HUES = (20, "R"), (42, "O"), (70, "Y"), (165, "G"), (195, "C"), (260, "B"), (330, "P"), (360, "R")


def glyphs(subject: Subject, looks: Mapping[Position, Look], in_color: bool) -> dict[Position, str]:
    """What is written in each cell. A shade at its start is to fill the rest of the cell."""
    layout = subject.layout
    colors = {at: square_color(look, layout) for at, look in looks.items()}
    plain = max(colors.values(), key=lightness, default=0)
    shades = {at: "" if in_color or it == plain else _shade(it) for at, it in colors.items()}
    # Only things that would otherwise look alike are told apart by their colour's initial.
    hues = {(shades[at], hue_letter(colors[at])) for at in looks if is_bare(looks[at])}
    hues |= {(it.shape, hue_letter(it.disc or 0)) for it in looks.values() if not it.text}
    rivals = Counter(kind for kind, hue in hues if hue)
    on_lines = {at for cells in layout.lines for at in cells}

    def glyph(at: Position, look: Look) -> str:
        if look.text or look.marks or look.split:
            return piece(look, in_color)
        shade, is_hole = shades[at], subject.board[at] is None and look.shape == "disc"
        if look.alert or (look.disc is not None and (in_color or not is_hole)):
            return shade * (shade == "█") + piece(look, in_color, rivals[look.shape] > 1)
        if at in on_lines:
            return "~"
        if shade:
            return shade + hue_letter(colors[at]).lower() * (rivals[shade] > 1)
        return " " if layout.grid == "dots" else "·"

    return {at: glyph(at, look) for at, look in looks.items()}


def side_glyph(color: int, in_color: bool) -> str:
    """A coloured side of the board, which must not look like a row of pieces."""
    if in_color:
        return painted("■", color, 0x909090)
    return hue_letter(color).lower() or ("█" if lightness(color) < 0.5 else "░")


def piece(look: Look, in_color: bool = False, has_rival: bool = False) -> str:
    """What stands on a cell. A rival has the same shape in another colour."""
    if look.marks:
        separator = "" if all(len(mark) == 1 for mark in look.marks) else " "
        return printable(f"{{{separator.join(look.marks)}}}")
    text = "\\".join(map(shortened, look.split)) or shortened(look.text)
    text = printable(text) + "!" * (look.alert and not in_color)
    if look.disc is None:
        return text or " "
    dark, light = tuple(_SHAPES[look.shape])
    if in_color:
        return text or dark
    if hue := hue_letter(look.disc):
        return text or (hue if look.shape == "disc" else dark + hue.lower() * has_rival)
    return (dark if lightness(look.disc) < 0.5 else light) + text


def is_bare(look: Look) -> bool:
    return look.disc is None and not (look.text or look.marks or look.split or look.alert)


def hue_letter(color: int) -> str:
    """The initial of a colour's name, such as "R" for red; "" for black, white and greys."""
    parts = channels(color)
    if max(parts) - min(parts) < 60:
        return ""
    hue, _, _ = colorsys.rgb_to_hsv(*parts)
    return next(letter for limit, letter in _HUES if hue * 360 <= limit)


def _shade(color: int) -> str:
    level = lightness(color)
    return "" if level > 0.8 else SHADES[(level <= 0.6) + (level <= 0.3)]


def visible_width(text: str) -> int:
    return columns(re.sub("\x1b.*?m", "", text))


def painted(text: str, ink: int | None, paper: int | None = None, style: str = "") -> str:
    """Text between the escape sequences for 24-bit colour."""
    codes = [style] if style else []
    for code, color in ((38, ink), (48, paper)):
        if color is not None:
            codes.append(f"{code};2;{';'.join(map(str, channels(color)))}")
    return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes else text
