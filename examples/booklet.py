"""Make a printable booklet of puzzles, with solutions: `python examples/booklet.py booklet.pdf`.

`--kinds` takes the kinds of sudoku, and any installed genre, such as slitherlink. It needs fpdf2
and tqdm. The grids are the pictures of `gridkit.draw`, kept as vector graphics. The same seed gives
the same puzzles.
"""

import argparse
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import attrs
from fpdf import FPDF
from tqdm import tqdm

import gridkit
import gridkit_sudoku as sudoku
from gridkit import Board, GridkitError, Look, OptionsError, Random, draw, puzzles

Game = gridkit.Game[Any, Any]

SUDOKUS = {"classic": "Classic", "x": "X", "jigsaw": "Jigsaw", "killer": "Killer"}
MARGIN, GAP, CAPTION = 18, 8, 8  # In millimetres, as are all lengths here.
PER_PAGE = {1: (1, 1), 2: (2, 1), 4: (2, 2), 6: (3, 2)}  # Rows and columns.


class Entry(NamedTuple):
    """One puzzle, ready to print."""

    title: str
    caption: str
    rules: str
    puzzle: str  # As SVG.
    solution: str


class Batch(NamedTuple):
    """Puzzles of one kind and level, which are made as they are asked for."""

    title: str
    level: str | None
    games: Iterator[Game]


def batches(
    kind: str, levels: Sequence[str] | None, count: int, size: int | None, seeds: Random
) -> Iterator[Batch]:
    if kind in SUDOKUS:
        size, variant = 9 if size is None else size, None if kind == "classic" else kind
        for level in levels or sudoku.difficulties(size)[:3]:
            made = sudoku.generate_many(
                count, size, level, seeds.below(2**53), variant=variant, symmetric=True
            )
            yield Batch(SUDOKUS[kind], level, (gridkit.create("sudoku", puzzle=p) for p in made))
        return
    games = gridkit.games().items()
    genres = {
        n: info for n, info in games if issubclass(info.rules_class, puzzles.ConstrainedRules)
    }
    if (genre := genres.get(kind)) is None:
        raise OptionsError(f'no kind "{kind}"; choose from {", ".join([*SUDOKUS, *genres])}')
    sizes = {name: size for name in ("size", "rows", "cols") if size and name in genre.options}
    for grade in levels or genre.choices("difficulty") if "difficulty" in genre.options else [None]:
        rules = genre.configure(None, **sizes, **({"difficulty": grade} if grade else {}))
        yield Batch(genre.title, grade, dealt(rules, [seeds.below(2**53) for _ in range(count)]))


def dealt(rules: gridkit.Rules[Any, Any], seeds: list[int]) -> Iterator[Game]:
    return (gridkit.Game(rules, seed=seed) for seed in seeds)


def entries(batches: Sequence[Batch]) -> Iterator[Entry]:
    games = ((batch, game) for batch in batches for game in batch.games)
    for number, ((title, level, _), game) in enumerate(games, 1):
        blank, layout = picture(game), game.layout
        while not game.is_over and (move := game.rules.finishing_move(game.turn)):
            game.play(move)
        # The last paragraph of a genre's rules is its notation, which paper does not need.
        is_genre = isinstance(game.rules, puzzles.Genre)
        rules = " ".join(layout.rules.split("\n\n")[:-1]) if is_genre else layout.help
        caption = f"{number}. {title}, {level}" if level else f"{number}. {title}"
        yield Entry(title, caption, rules, blank, picture(game))


def picture(game: Game) -> str:
    """The board in black on white, which any printer can print and any pencil can write on."""
    plain = {at: inked(game.rules.look(at, cell)) for at, cell in game.board.items()}
    board = Board(game.board.rows, game.board.cols, Look()).replace(plain)
    svg = draw.svg(board, layout=game.layout, coordinates=False)
    return re.sub(r"<title>.*</title>|<rect .*/>", "", svg)  # Paper needs no title or background.


def inked(look: Look) -> Look:
    """Dark cells stay dark and tints go. Pieces and lines are black, unless they were pale."""
    is_dark = look.color is not None and max(look.color.to_bytes(3)) < 128
    is_pale = look.disc is not None and min(look.disc.to_bytes(3)) > 192
    return attrs.evolve(
        look,
        color=0x404040 if is_dark else 0xFFFFFF,
        ink=0xFFFFFF if is_dark else 0,
        disc=look.disc if look.disc is None or is_pale else 0,
        edges={side: 0 for side, _ in look.edges},
        spokes={side: 0 for side, _ in look.spokes},
    )


class Booklet(FPDF):
    def footer(self) -> None:
        if self.page_no() > 1:
            self.set_y(-MARGIN + 3)
            self.set_font("Helvetica", size=9)
            self.cell(0, 6, str(self.page_no()), align="C")

    def cover(self, title: str, printed: Sequence[Entry]) -> None:
        self.add_page()
        self.set_y(self.h / 5)
        self.paragraph(title, 36, "B", "C")
        self.paragraph(f"{len(printed)} puzzles, each with one solution", 14, "", "C")
        self.ln(30)
        for heading, rules in dict.fromkeys((entry.title, entry.rules) for entry in printed):
            self.paragraph(heading, 13, "B")
            self.paragraph(rules, 11)
            self.ln(4)

    def paragraph(self, text: str, size: int, style: str = "", align: str = "L") -> None:
        self.set_font("Helvetica", style, size)
        self.multi_cell(0, size * 0.5, text, align=align, new_x="LMARGIN", new_y="NEXT")

    def grids(self, heading: str, pictures: list[tuple[str, str]], rows: int, cols: int) -> None:
        """Pages of captioned pictures."""
        top = MARGIN + 12
        wide, high = (self.epw + GAP) / cols, (self.h - top - MARGIN + GAP) / rows
        side = min(wide, high - CAPTION) - GAP
        for number, (caption, svg) in enumerate(pictures):
            row, col = divmod(number % (rows * cols), cols)
            if row == col == 0:
                self.add_page()
                self.paragraph(heading, 16, "B")
            x, y = MARGIN + col * wide + (wide - GAP - side) / 2, top + row * high
            self.set_font("Helvetica", size=12 if cols < 3 else 9)
            self.text(x + side / 70, y + CAPTION - 1.5, caption)
            self.image(io.BytesIO(svg.encode()), x, y + CAPTION, side, side, keep_aspect_ratio=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a printable booklet of puzzles.")
    parser.add_argument("path", help="the PDF file to write")
    parser.add_argument("--title", help='by default, "Sudoku" or "Puzzles"')
    parser.add_argument("--kinds", nargs="+", default=list(SUDOKUS), help="sudokus, or genres")
    parser.add_argument("--levels", nargs="+", help="by default, up to hard")
    parser.add_argument("--count", type=int, default=2, help="puzzles of each kind and level")
    parser.add_argument("--size", type=int, help="by default, the usual one for each kind")
    parser.add_argument("--per-page", type=int, choices=PER_PAGE, default=2)
    parser.add_argument("--paper", choices=["A4", "A5", "Letter"], default="A4")
    parser.add_argument("--seed", type=int)
    asked = parser.parse_args()
    if asked.count < 1:
        parser.error("--count must be at least 1")
    if asked.title is None:
        asked.title = "Sudoku" if SUDOKUS.keys() >= set(asked.kinds) else "Puzzles"
    if any(ord(letter) > 255 for letter in asked.title):
        parser.error("the title must be in Latin-1, as the booklet uses a font built into PDF")

    try:
        request = asked.levels, asked.count, asked.size, Random(asked.seed)
        # Any bad request is refused before the first puzzle is made.
        wanted = [batch for kind in asked.kinds for batch in batches(kind, *request)]
        printed = list(tqdm(entries(wanted), total=len(wanted) * asked.count, unit="puzzle"))
        pdf = Booklet(format=asked.paper)
        pdf.set_title(asked.title)
        pdf.set_margins(MARGIN, MARGIN)
        pdf.cover(asked.title, printed)
        pdf.grids("Puzzles", [(p.caption, p.puzzle) for p in printed], *PER_PAGE[asked.per_page])
        pdf.grids("Solutions", [(p.caption, p.solution) for p in printed], 4, 3)
        pdf.output(asked.path)
    except (GridkitError, ImportError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
