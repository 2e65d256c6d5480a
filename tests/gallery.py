"""Draws docs/gallery.md and every SVG in docs/images: `python -m tests.gallery`.

The positions are in gallery.toml. The other pictures are written by the manual's own examples.
gallery.txt has the same positions as terminal text, so that a change to them shows in a diff.
"""

import re
import tempfile
import tomllib
from pathlib import Path

from gridkit import draw
from tests.helpers import played, run_python

DOCS = Path(__file__).parents[1] / "docs"
PAGE = DOCS / "gallery.md"
AS_TEXT = Path(__file__).with_suffix(".txt")
ILLUSTRATED = "shapes.md", "pictures.md"
ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
BANNER = (
    ("go", "hex", "sudoku-killer", "connect-four"),
    ("nonogram", "battleship", "checkers", "sokoban"),
)
INTRODUCTION = """\
# Gallery

Every example game, drawn by [`gridkit.draw`](pictures.md) from its [layout and looks](shapes.md)
alone.
"""


def position(entry):
    game = played(entry["game"], entry["moves"], seed=1, **entry.get("options", {}))
    return game.view(entry.get("seat"))


def picture(view, **options):
    """About as large for a board of any size."""
    width, height = draw.Drawing(view).size
    return draw.svg(view, cell_size=round(min(400 / height, 640 / width, 64)), **options)


def section(name, view):
    entry = ENTRIES[name]
    title = entry.get("title", view.rules.title)
    about = " ".join(filter(None, (view.layout.help, entry.get("note"))))
    return f"## {title}\n\n{about}\n\n![{title}](images/gallery/{name}.svg)\n"


def banner(views, width=900, gap=10):
    """Rows of pictures, each row scaled to the same width."""
    parts, top = [], 0
    for row in BANNER:
        sizes = [draw.Drawing(views[name], coordinates=False).size for name in row]
        height = (width - gap * (len(row) - 1)) / sum(wide / high for wide, high in sizes)
        left = 0
        for name, (wide, high) in zip(row, sizes, strict=True):
            width_here = height * wide / high
            box = f'x="{left:.0f}" y="{top:.0f}" width="{width_here:.0f}" height="{height:.0f}"'
            alone = draw.svg(views[name], coordinates=False)
            parts.append(re.sub(r'width="\d+" height="\d+"', box, alone, count=1))
            left += width_here + gap
        top += height + gap
    size = f'width="{width}" height="{top - gap:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {top - gap:.0f}" {size}>\n'
        f'<rect {size} fill="#ffffff"/>\n{"".join(parts)}</svg>\n'
    )


def illustrations(page):
    script = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)
    with tempfile.TemporaryDirectory() as folder:
        run_python("\n".join(script), cwd=folder)
        return {DOCS / "images" / path.name: path.read_text() for path in Path(folder).iterdir()}


def files():
    """The text that each file should have."""
    views = {name: position(entry) for name, entry in ENTRIES.items()}
    wanted = {
        PAGE: "\n".join([INTRODUCTION, *map(section, views, views.values())]),
        DOCS / "images/games.svg": banner(views),
        AS_TEXT: "\n".join(f"{draw.text(view, status=True)}\n" for view in views.values()),
    }
    for name, view in views.items():
        wanted[DOCS / f"images/gallery/{name}.svg"] = picture(view, status=True)
    for page in ILLUSTRATED:
        wanted |= illustrations(page)
    return wanted


if __name__ == "__main__":
    for path, text in files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
