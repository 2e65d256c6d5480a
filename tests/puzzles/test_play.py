import pickle
import subprocess
import sys

import attrs
import pytest

import gridkit
from gridkit import FormatError, IllegalMoveError, NotationError, OptionsError, draw
from gridkit.puzzles import Cell, Move
from tests.puzzles.genres import Futoshiki, Masyu, Skyscrapers
from tests.puzzles.samples import TEXTS, sample

WINS = {
    "light-up": ["r1c2", "r2c1", "r2c3", "r3c2"],
    "slitherlink": [f"r1c{c} {side}" for c in (1, 2) for side in ("top", "bottom")]
    + ["r1c1 left", "r1c2 right"],
    "kenken": [f"r{i // 3 + 1}c{i % 3 + 1}={digit}" for i, digit in enumerate("123231312")],
    "kakuro": ["r2c2=1", "r2c3=2", "r3c2=3", "r3c3=4"],
    "star-battle": ["r1c2", "r2c4", "r3c1", "r4c3"],
    "hitori": ["r1c1", "r1c3", "r3c1", "r3c3"],
}


def flagged(game):
    return [at.notation for at, cell in game.board.items() if game.rules.look(at, cell).alert]


@pytest.mark.parametrize("name", TEXTS)
def test_the_last_entry_wins_with_no_crosses_needed(name):
    game = sample(name, *WINS[name][:-1])
    assert not game.is_over
    assert game.play(WINS[name][-1]).outcome.winner == "player"


@pytest.mark.parametrize(
    ("name", "moves", "says", "cells"),
    [
        ("light-up", ["r1c1", "r1c3"], "bulbs must not light each other", ["r1c1", "r1c3"]),
        ("light-up", ["cross r1c2"], "the 4 at r2c2 needs 4", ["r2c2"]),
        ("kenken", ["r1c1=2", "r3c1=2"], "column 1 needs each digit once", ["r1c1", "r3c1"]),
        ("kakuro", ["r2c2=4"], "add up to 3", ["r2c1", "r2c2"]),
        ("star-battle", ["r2c2", "r3c3"], "stars must not touch", ["r2c2", "r3c3"]),
        ("hitori", ["cross r1c1", "cross r1c2"], "row 1 may show only one 1", ["r1c1", "r1c2"]),
        ("slitherlink", ["r2c3 right"], "the 0 at r2c3", ["r2c3"]),
    ],
)
def test_a_broken_rule_is_shown_and_named_until_it_is_mended(name, moves, says, cells):
    game = sample(name, *moves)
    assert says in game.status["broken"]
    assert flagged(game) == cells
    game.play(moves[-1].split("=")[0] + "=." if "=" in moves[-1] else moves[-1])
    assert (game.status, flagged(game)) == ({}, [])


def test_a_second_loop_and_a_cut_are_flagged():
    loops = gridkit.create("slitherlink", puzzle="1 4\n- - - 3")
    for side in ("top", "right", "bottom", "left"):
        loops.play(f"r1c1 {side}")
    assert loops.status == {}
    loops.play("r1c4 top")
    assert loops.status == {"broken": "the lines must form a single loop"}
    cut = gridkit.create("hitori", puzzle="1 4\n1 2 3 3")
    cut.play("r1c2")
    assert not cut.is_over
    assert (cut.status, flagged(cut)) == (
        {"broken": "the unshaded cells must stay joined"},
        ["r1c1"],
    )


def test_a_bulb_lights_its_cells_in_the_diff():
    diff = sample("light-up").play("r1c2")
    assert sorted(diff.positions) == [(0, 0), (0, 1), (0, 2)]
    assert all(change.after.is_met for change in diff)


def test_a_digit_hides_pencil_marks_until_it_is_erased():
    game = sample("kenken", "r1c1~2", "r1c1~1", "r1c1~3", "r1c1~3", "r1c1=1")
    assert game.rules.look((0, 0), game.board[0, 0]).marks == ()
    game.play("r1c1=.")
    assert game.rules.look((0, 0), game.board[0, 0]).marks == ("1", "2")
    game.play("r1c1=.")
    assert game.board == sample("kenken").board


def test_a_line_is_one_move_from_either_side_and_shows_in_both_cells():
    game = sample("slitherlink", "R1C1  Right", "cross r1c1 bottom")
    assert list(map(str, game.history)) == ["r1c2 left", "cross r2c1 top"]
    assert (game.board[0, 0].lines, game.board[0, 1].lines) == (("right",), ("left",))
    assert dict(game.rules.look((0, 0), game.board[0, 0]).signs).keys() == {"bottom"}
    assert [g.edge for g in game.rules.gestures(game.history[0])] == ["left", "right"]


def test_links_are_drawn_as_spokes_and_never_leave_the_board():
    game = gridkit.Game(Masyu(puzzle="2 2\n- -\n- -"))
    game.play("r1c1 right")
    assert dict(game.rules.look((0, 0), game.board[0, 0]).spokes).keys() == {"right"}
    with pytest.raises(IllegalMoveError, match="r1c1 top can have no line"):
        game.play("r1c1 top")


def test_the_last_move_and_a_hint_are_marked_along_a_link_and_under_it():
    game = gridkit.Game(Masyu(puzzle="2 2\n- -\n- -"))
    game.play("r1c1 right")
    drawing = draw.Drawing(game)
    middles = sorted([drawing.point((0, 0)), drawing.point((0, 1))])
    [spoke] = [figure for figure in drawing.cell((0, 0)) if figure.kind == "line"]
    for band in (*drawing.last_move(), *drawing.highlights({"placement": [((0, 1), "left")]})):
        assert sorted(band.points) == [pytest.approx(middle) for middle in middles]
        assert band.layer < spoke.layer
    x, y = drawing.point((0, 0))
    assert drawing.edge_at((0, 0), (x + 0.2, y + 0.3)) == "bottom"


def test_in_text_a_link_has_no_gap_beside_crosses_and_is_never_a_wall():
    def lines(**options):
        text = draw.text(game, coordinates=False, **options)
        return text.replace("\N{MULTIPLICATION SIGN}", "x").splitlines()

    game = gridkit.Game(Masyu(puzzle="3 3\n- - -\n- - -\n- - -"))
    for move in ("cross r1c1 bottom", "cross r3c2 right", "r1c3 bottom", "r1c2 right"):
        game.play(move)
    assert lines() == [" ·  ────┐", " x      │", " ·  ·   │", " ·  · x ·"]
    assert lines(highlights={"pattern": [((0, 1), "right")]})[:2] == [" ·  ──?─┐", " x      │"]


@pytest.mark.parametrize(
    ("name", "moves", "error", "message"),
    [
        ("light-up", ["r2c2"], IllegalMoveError, "r2c2 is fixed"),
        ("light-up", ["r4c1"], IllegalMoveError, "off the board"),
        ("light-up", ["r1c1=3"], IllegalMoveError, 'write one like "r2c3" or "cross r2c3"'),
        ("light-up", ["bulb"], NotationError, "is not a move"),
        ("kenken", ["r1c1=4"], IllegalMoveError, "from 1 to 3, not 4"),
        ("kenken", ["r1c1=."], IllegalMoveError, "already empty"),
        ("kenken", ["r1c1=1", "r1c1=1"], IllegalMoveError, "already 1"),
        ("kenken", ["r1c1=1", "r1c1~2"], IllegalMoveError, "erase it"),
        ("kenken", ["r1c1~."], NotationError, "is not a move"),
        ("slitherlink", [Move("draw", (0, 0), side="right")], IllegalMoveError, "r1c2 left"),
    ],
)
def test_a_refused_move_says_why(name, moves, error, message):
    with pytest.raises(error, match=message):
        sample(name, *moves)


def test_a_given_is_on_the_board_and_cannot_be_changed():
    game = gridkit.Game(Futoshiki(puzzle="2 2\n1 -\n- -\nless: r1c1 r1c2"))
    assert game.board[0, 0].value == 1
    with pytest.raises(IllegalMoveError, match="r1c1 is a given"):
        game.play("r1c1=2")


@pytest.mark.parametrize("name", TEXTS)
def test_a_save_a_position_and_a_pickle_keep_the_puzzle_and_the_entries(name):
    game = sample(name, *WINS[name][:-1])
    copies = gridkit.loads(gridkit.dumps(game)), pickle.loads(pickle.dumps(game))
    for copy in (*copies, gridkit.loads_position(gridkit.dumps_position(game))):
        assert copy.board == game.board
        assert copy.play(WINS[name][-1]).outcome


def test_a_given_board_must_be_of_the_same_puzzle():
    game = sample("kenken", "r1c1=2", "r1c2=2", "r2c2~3")
    assert gridkit.Game(game.rules, board=game.board).status == game.status
    for board, message in [
        (sample("star-battle").board, "3 rows and 3 columns"),
        (game.board.replace({(0, 1): Cell("9")}), "clue at r1c2"),
        (game.board.replace({(0, 1): Cell(value=7)}), "r1c2 cannot hold"),
    ]:
        with pytest.raises(OptionsError, match=message):
            gridkit.Game(game.rules, board=board)


def test_a_given_puzzle_ranks_apart_whatever_grade_it_claims():
    game = gridkit.create("kenken", puzzle=TEXTS["kenken"], difficulty="hard")
    assert (game.rules.is_custom, game.options["difficulty"]) == (True, None)
    assert game.rules.score_table()["puzzle"] == game.options["puzzle"]


def test_playing_loading_and_plain_hints_need_no_solver():
    code = f"""
import sys; sys.modules["pysat"] = None
import gridkit
from gridkit import agents, puzzles
game = gridkit.loads(gridkit.dumps(gridkit.create("kenken", puzzle={TEXTS["kenken"]!r})))
while not game.is_over:
    game.play(agents.hint(game).move)
for job in (lambda: puzzles.count_solutions(gridkit.create("hitori", puzzle="1 2\\n1 1")),
            lambda: puzzles.solve(gridkit.create("hitori", puzzle="1 2\\n1 1")),
            lambda: gridkit.create("kenken")):
    try: job()
    except ImportError as error: print(error)
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.count('needs the "puzzles" extra') == 3


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n") + "\r\n\r\n",
        lambda text: "\ufeff" + text,
        lambda text: "\n# My puzzle\n" + text.replace("\n", "\n\n  "),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("- ", ". "),
        str.upper,
    ],
)
@pytest.mark.parametrize("name", TEXTS)
def test_text_as_people_type_it_gives_the_same_puzzle(name, change):
    assert gridkit.create(name, puzzle=change(TEXTS[name])).options == sample(name).options


def test_cells_of_one_character_need_no_spaces():
    assert gridkit.create("light-up", puzzle="3 3\n...\n.4.\n...").rules == sample("light-up").rules


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("hitori", "", "line 1 .* rows and columns"),
        ("hitori", 5, "must be text"),
        ("hitori", "1 " * 600_000, "over 1,000,000 characters"),
        ("hitori", "101 2", "1 to 100 cells"),
        ("hitori", "2 2\n1 2", "ends before row 2"),
        ("hitori", "2 2\n1 2\n\n1 2 3", "line 4 .* row 2 has 3 cells"),
        ("hitori", "1 2\n1 2\n2 1", "line 3 .* the grid has ended"),
        ("hitori", "1 2\n1 -", "r1c2 has no number"),
        ("slitherlink", "1 2\n1 5", 'line 2 .* r1c2 cannot have "5"'),
        ("star-battle", "2 2\na a\nb b", "rows, columns and stars"),
        ("star-battle", "2 2 1\na a\na a", "2 rows, 2 columns and 1 region"),
        ("kenken", "2 2\n3+ 1\n3+ -\na a\nb b", "cage at r1c1 has 2 clues"),
        ("kenken", "1 2\n3+ -\na a", "must be a square"),
        ("kakuro", "1 2\n3,3 0", "3 at r1c1 has no run down"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_text_gets_an_error_that_names_the_place(name, text, message):
    with pytest.raises(OptionsError, match=message) as refusal:
        gridkit.create(name, puzzle=text)
    assert isinstance(refusal.value, FormatError)


@pytest.mark.parametrize(
    ("genre", "line", "message"),
    [
        (Skyscrapers, "top: 1", "the top has 1 labels, not 2"),
        (Skyscrapers, "top: 1 x", 'label 2 cannot be "x"'),
        (Skyscrapers, "up: 1 2", '"up" is not one of top, right'),
        (Futoshiki, "less: r1c1 r3c1", "r3c1 is off the grid"),
        (Futoshiki, "less: r1c1 b2", '"b2" is not a cell'),
        (Futoshiki, "less: r1c1", "two or more cells"),
    ],
)
def test_a_bad_label_or_path_is_named(genre, line, message):
    with pytest.raises(FormatError, match=f"line 4 of the puzzle: .*{message}"):
        genre(puzzle=f"2 2\n- -\n- -\n{line}")


def test_labels_reach_the_layout_and_the_docstring_is_the_rule_sheet():
    game = gridkit.Game(Skyscrapers(puzzle="2 2\n- -\n- -\nLeft: - 2"))
    assert game.layout.labels == (("left", ("", "2")),)
    assert game.layout.help == "Fill in a Latin square of heights."
    assert '"r2c3~2" adds or removes a pencil mark' in game.layout.rules


def test_rules_know_their_moves_before_they_have_a_puzzle():
    assert len(Futoshiki(size=4).all_moves()) == 16 * 9
    with pytest.raises(OptionsError, match="no puzzle yet"):
        Futoshiki().start(gridkit.Random(0))
    with pytest.raises(OptionsError, match="difficulty must be one of"):
        attrs.evolve(Futoshiki(), difficulty="evil")
