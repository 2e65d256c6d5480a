"""Nonogram's generator, its files, and the solving and hints that its constraints give."""

import hashlib
import itertools
import json

import pytest

import gridkit
from gridkit import OptionsError, agents, puzzles
from tests.helpers import played, run_python
from tests.reference import DATA, needs_data

PLAIN = "3 3\n2\n1\n2\n3\n1 1\n0"
NON = 'title "Arch"\nwidth 3\nheight 3\n\nrows\n3\n1,1\n0\n\ncolumns\n2\n1\n2\n\ngoal "111101000"\n'
XML = """<?xml version="1.0"?>
<!DOCTYPE pbn SYSTEM "pbn-0.3.dtd">
<puzzleset><puzzle type="grid" defaultcolor="black"><copyright>&copy; 2026</copyright>
<clues type="columns">
<line><count>2</count></line><line><count>1</count></line><line><count>2</count></line></clues>
<clues type="rows">
<line><count>3</count></line><line><count>1</count><count color="black">1</count></line><line/>
</clues></puzzle></puzzleset>"""


def clue(line):
    return " ".join(str(len(run)) for run in "".join(line).split()) or "0"


@pytest.mark.parametrize("seed", range(25))
def test_a_nonogram_has_one_solution_by_brute_force(seed):
    game = gridkit.create("nonogram", rows=5, cols=6, seed=seed)
    labels = dict(game.layout.labels)
    every_row = list(itertools.product(" #", repeat=6))
    rows = [[row for row in every_row if clue(row) == text] for text in labels["left"]]
    grids = itertools.product(*rows)
    (grid,) = [g for g in grids if tuple(map(clue, zip(*g, strict=True))) == labels["top"]]
    game.play("cross r1c1")
    for at in game.board:
        if grid[at.row][at.col] == "#":
            game.play(at.notation)
    assert game.outcome.winner == "player"


def test_seeds_give_the_puzzles_that_were_released():
    sizes = [(1, 1), (5, 6), (10, 10), (15, 15), (20, 20), (3, 20)]
    games = [gridkit.create("nonogram", rows=r, cols=c, seed=s) for r, c in sizes for s in range(3)]
    text = json.dumps([game.layout.labels for game in games])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "31660b19838c3d79"


def test_a_large_generated_puzzle_has_one_solution():
    pytest.importorskip("pysat")
    assert puzzles.count_solutions(gridkit.create("nonogram", rows=30, cols=45, seed=1)) == 1


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff# An arch\r\n" + PLAIN.replace("\n", " \r\n\r\n"),
        NON,
        NON.replace("\n0\n", "\n\n").upper(),
        "columns\n2\n1\n2\nrows\n3\n1 1\n0",
        XML,
    ],
)
def test_each_format_gives_the_same_puzzle(text):
    game = played("nonogram", "r1c1 r1c2 r1c3 r2c1 r2c3", puzzle=text)
    assert game.options == {"rows": 3, "cols": 3, "puzzle": PLAIN}
    assert gridkit.loads(gridkit.dumps(game)).outcome.winner == "player"
    assert game.rules.is_custom


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "starts with its rows and columns"),
        ("arch.non", "line 1 has 'arch.non'"),
        (b"3 3", "must be text"),
        (PLAIN[:-2], "need 6 lines of clues, not 5"),
        (PLAIN.replace("1 1", "2 1"), "row 2's clue needs 4 cells, and has 3"),
        (PLAIN.replace("1 1", "1"), "rows' clues fill 4 cells, but the columns' fill 5"),
        ("101 1\n" + "0\n" * 102, "1 to 100 rows and columns"),
        ("0" * 1_000_001, "at most 1,000,000 characters"),
        (NON.replace("1,1", "1a,1b"), "line 7 has '1a': nonograms in colour"),
        (NON.replace("width 3", "width 2"), "2 columns, but 3 clues"),
        (NON.replace("columns", "cols"), 'no "columns" section'),
        ("width 2\nheight 1\ngoal 10", 'no "rows" section'),
        (NON + NON, "one nonogram at a time"),
        (XML.replace(' color="black"', ' color="red"'), "in colour"),
        (XML.replace('"grid"', '"triddler"'), "only a grid of squares"),
        (XML.replace("</puzzle>", "</puzzle><puzzle/>"), "has 2 <puzzle>"),
        (XML.replace('"rows"', '"row"'), 'no <clues type="rows">'),
        (XML[:-5], "not well-formed"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_puzzle_is_refused_with_its_cause(text, cause):
    with pytest.raises(OptionsError, match=cause):
        gridkit.create("nonogram", puzzle=text)


def test_hints_point_out_a_mistake_and_then_finish_the_puzzle():
    game = played("nonogram", ["r3c1", "cross r1c1"], puzzle=PLAIN)
    assert "mistake" in agents.hint(game).steps[0].explanation
    for _ in range(11):
        if not game.is_over:
            game.play(agents.hint(game).move)
    assert game.outcome.winner == "player"


def test_it_plays_and_hints_without_a_solver():
    code = """
import sys; sys.modules["pysat"] = None
import gridkit
game = gridkit.create("nonogram", "5x5", seed=1)
while not game.is_over:
    game.play(gridkit.agents.hint(game).move)
print(game.outcome.reason)"""
    assert run_python(code) == "every clue is met"


def test_a_given_board_that_meets_the_clues_is_won():
    game = played("nonogram", "r1c1 r1c2 r1c3 r2c1 r2c3", puzzle=PLAIN)
    assert gridkit.Game(game.rules, board=game.board).outcome == game.outcome


@needs_data
@pytest.mark.parametrize(("name", "rows"), [("small.non", "### #.#"), ("wide.xml", "#" * 25)])
def test_the_reference_files_have_their_listed_solutions(name, rows):
    game = gridkit.create("nonogram", puzzle=(DATA / f"brought/nonogram-{name}").read_text())
    assert solved(game) == rows.split()


@needs_data
@pytest.mark.slow
def test_published_puzzles_have_their_published_solutions():
    pytest.importorskip("pysat")
    for line in (DATA / "puzzles/nonogram.jsonl").read_text().splitlines()[::10]:
        record = json.loads(line)
        game = gridkit.create("nonogram", puzzle=record["problem"])
        published = record["solution"].translate(str.maketrans("x-", "#.", " ")).split()[1:]
        assert solved(game) == published or puzzles.count_solutions(game) == 2


def solved(game):
    for move in puzzles.solve(game):
        game.play(move)
    assert game.outcome.winner == "player"
    return ["".join(cell or "." for cell in row) for row in game.board.to_rows()]
