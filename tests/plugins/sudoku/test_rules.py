import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridkit
import gridkit_sudoku as sudoku
from gridkit import Board, FormatError, Game, IllegalMoveError, NotationError, OptionsError, Outcome
from gridkit_clicker import Click
from gridkit_sudoku import Cell, Erase, Mark, Place, Puzzle, Sudoku
from tests.helpers import play_on, played, run_python
from tests.plugins.sudoku.samples import EASY, SMALL, units


def after(moves="", puzzle=SMALL, **options):
    return played("sudoku", moves, puzzle=puzzle, **options)


@pytest.mark.parametrize(
    ("size", "box"),
    [
        (3, [1, 3]),
        (4, [2, 2]),
        (6, [2, 3]),
        (7, [1, 7]),
        (9, [3, 3]),
        (12, [3, 4]),
        (16, [4, 4]),
        (25, [5, 5]),
    ],
)
def test_each_size_has_its_default_box_and_a_prime_is_a_latin_square(size, box):
    game = after(puzzle="." * size**2)
    assert (game.board.rows, game.board.cols, game.options["box"]) == (size, size, box)
    game.play("r1c1=1")
    game.play("r2c2=1")
    assert game.board[0, 0].conflict == (box[0] > 1)


def test_any_rectangular_box_can_be_stated():
    assert after("r1c1=1 r3c2=1", "." * 36, box=(3, 2)).board[0, 0].conflict
    assert not after("r1c1=1 r3c2=1", "." * 36).board[0, 0].conflict
    assert Sudoku(box=(2, 4)).size == 8
    assert [
        gridkit.create("sudoku", preset).board.rows for preset in ("mini", "classic", "monster")
    ] == [6, 9, 16]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 2}, "from 3 to 25"),
        ({"size": 26}, "from 3 to 25"),
        ({"size": 6, "box": (2, 2)}, r"one of \(1, 6\), \(2, 3\), \(3, 2\), \(6, 1\)"),
        ({"box": "3x3"}, "box must be"),
        ({"box": ("a", "b")}, "box must be"),
        ({"box": (3, 3, 1)}, "box must be"),
        ({"puzzle": SMALL, "size": 9}, "puzzle: line 1"),
        ({"puzzle": EASY, "size": 4}, "size"),
        ({"puzzle": EASY, "box": (1, 9)}, r"has box=\(3, 3\)"),
        ({"puzzle": 5}, "Puzzle or text"),
        ({"puzzle": EASY, "difficulty": "silly"}, "difficulty must be"),
        ({"size": 4, "difficulty": "hard"}, "at size 4"),
        ({"puzzle": "1" * 9}, "clash .*: r1c1, r1c2, r1c3, r2c1, r2c2, r2c3$"),
        ({"provider": 5}, "provider must be"),
        ({"puzzle": "11" + "." * 14}, "givens clash: r1c1, r1c2$"),
        ({"puzzle": "12.....3...4...."}, "has no solution$"),
        ({"puzzle": "1......1" + "." * 28}, r"clash \(with box=\(2, 3\)\)"),
    ],
)
def test_impossible_options_are_refused_with_the_reason(options, message):
    with pytest.raises(OptionsError, match=message):
        gridkit.create("sudoku", **options)
    with pytest.raises(OptionsError):
        Game(Sudoku(**options))


def test_text_that_is_no_puzzle_is_a_format_error_too():
    with pytest.raises(FormatError, match="80 cells"):
        after(puzzle=str(EASY)[:80])


@pytest.mark.parametrize("move", ["r1c1=2", "r1c1=.", "r1c1~2"])
def test_givens_cannot_be_changed(move):
    assert after().board[0, 0] == Cell(1, given=True)
    with pytest.raises(IllegalMoveError, match=r"^r1c1 is a given$"):
        after().play(move)


def test_notation_is_decimal_and_ignores_case_and_spaces():
    game = after(puzzle="." * 256)
    for text, move in [
        ("r2c13=12", Place((1, 12), 12)),
        ("r2c13=.", Erase((1, 12))),
        ("r1c1~16", Mark((0, 0), 16)),
    ]:
        assert game.play(f" {text.upper()} ").move == move
        assert str(move) == text
    assert (str(Cell(12)), str(Cell())) == ("C", ".")
    assert Place((0, 0), 1) != Mark((0, 0), 1)
    for text in ("r1c1", "r1c1=A", "r1c1~.", "r1c1=1x"):
        with pytest.raises(NotationError, match="not a sudoku move"):
            game.play(text)
    with pytest.raises(NotationError, match="a digit must be an integer"):
        Place((0, 0), True)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("r1c2=2", "r1c2 is already 2"),
        ("r1c2~3", "r1c2 has a digit"),
        ("r1c3=.", "r1c3 is already empty"),
        ("r1c3=0", "no digit 0; they run from 1 to 4"),
        ("r1c3~5", "no digit 5"),
        ("r5c1=1", "r5c1 is off the board"),
        (Click((0, 2)), "not a sudoku move"),
    ],
)
def test_a_move_that_would_change_nothing_or_is_out_of_range_is_illegal(move, message):
    with pytest.raises(IllegalMoveError, match=message):
        after("r1c2=2").play(move)


def test_a_clashing_digit_is_allowed_and_every_changed_flag_is_in_the_diff():
    game = after("r1c4=3")
    assert {change.position: change.after for change in game.play("r1c2=3")} == {
        (0, 1): Cell(3, conflict=True),
        (0, 3): Cell(3, conflict=True),
        (2, 1): Cell(3, given=True, conflict=True),
    }
    assert game.play("r1c4=.").positions == ((0, 3),)
    assert set(game.play("r1c2=2").positions) == {(0, 1), (2, 1)}


def test_marks_toggle_and_show_only_while_a_cell_has_no_digit():
    game = after("r1c2~2 r1c2~4 r1c2~1 r1c2~4")
    assert game.board[0, 1] == Cell(marks=frozenset({1, 2}))
    for move, marks in [
        ("r1c2=2", set()),
        ("r1c2=4", set()),
        ("r1c2=.", {1, 2}),
        ("r1c2=.", set()),
    ]:
        game.play(move)
        assert game.board[0, 1].marks == marks


def test_a_digit_optionally_clears_its_mark_from_its_peers_in_one_diff():
    marks = "r1c3~2 r1c3~4 r2c1~2 r4c3~2 r4c2~2 r4c2=1"
    assert len(after(marks).play("r1c2=2")) == 1
    game = after(marks, clear_marks=True)
    before = game.board.snapshot()
    assert set(game.play("r1c2=2").positions) == {(0, 1), (0, 2), (1, 0)}
    assert game.board[0, 2].marks == {4}
    assert [change.after for change in game.copy().play("r4c2=.")] == [Cell()]
    game.undo()
    assert game.board == before


def test_a_clashing_digit_never_clears_marks():
    game = after("r1c3~3 r1c2=3", clear_marks=True)
    assert game.board[0, 2].marks == {3}


@given(st.lists(st.integers(0, 999), max_size=60), st.booleans())
def test_flags_marks_and_legal_moves_agree_with_a_plain_model(picks, clear_marks):
    game = after(clear_marks=clear_marks)
    puzzle = game.rules.puzzle
    digits, marks = list(puzzle.cells), [set() for _ in range(16)]
    peers = [{j for unit in units(puzzle) if i in unit for j in unit} - {i} for i in range(16)]
    for pick in picks:
        moves = game.legal_moves()
        assert list(moves) == [move for move in game.rules.all_moves() if game.can_play(move)]
        move = game.play(moves[pick % len(moves)]).move
        i = move.position.row * 4 + move.position.col
        if isinstance(move, Mark):
            marks[i] ^= {move.digit}
        elif isinstance(move, Erase):
            digits[i], marks[i] = 0, marks[i] if digits[i] else set()
        else:
            digits[i] = move.digit
            if clear_marks and all(digits[j] != move.digit for j in peers[i]):
                for j in peers[i]:
                    marks[j].discard(move.digit)
        assert [cell for _, cell in game.board.items()] == [
            Cell(d, bool(puzzle.cells[i]), conflict=any(digits[j] == d for j in peers[i]))
            if d
            else Cell(marks=frozenset(marks[i]))
            for i, d in enumerate(digits)
        ]
    assert play_on(game, 12).outcome == Outcome("player", "solved")


def test_the_game_is_won_by_any_full_valid_grid_and_no_other():
    for grid in ("123231312", "321132213"):
        moves = [Place(divmod(i, 3), int(digit)) for i, digit in enumerate(grid)]
        assert after(moves, "." * 9).outcome == Outcome("player", "solved")
    game = after([*moves[:-1], "r3c3=1"], "." * 9)
    assert not game.is_over
    assert game.play("r3c3=3").outcome
    assert after(puzzle=sudoku.solve(EASY)).is_over


def test_cell_row_column_box_and_board_answer_the_same_questions():
    game = after("r1c2=2 r1c3=4 r1c4=3 r3c1=3")

    def answers(part):
        return part.is_valid, part.is_complete, part.is_editable

    assert (
        answers(game.board[0, 0])
        == answers(sudoku.region(game, row=0, col=0))
        == (True, True, False)
    )
    assert answers(sudoku.region(game, row=0)) == (True, True, True)
    assert answers(sudoku.region(game, col=2)) == (True, False, True)
    assert (
        answers(sudoku.region(game, box=2)) == answers(sudoku.region(game)) == (False, False, True)
    )
    assert sudoku.region(game, box=1).positions == ((0, 2), (0, 3), (1, 2), (1, 3))
    assert not game.assisted
    for index in (-1, 4):
        with pytest.raises(IndexError, match="the grid has 4"):
            sudoku.region(game, row=index)


def test_a_game_can_start_from_any_board():
    board = Board(4, 4, Cell()).replace(
        {(0, 0): Cell(1), (0, 1): Cell(1), (3, 3): Cell(2, conflict=True)}
    )
    game = Game(Sudoku(puzzle="." * 16), board=board)
    assert [at for at, cell in game.board.items() if cell.conflict] == [(0, 0), (0, 1)]
    assert play_on(game, 16).is_over
    with pytest.raises(OptionsError, match="not of size 9"):
        Game(Sudoku(puzzle=EASY), board=board)


def test_a_puzzle_too_hard_to_decide_promptly_can_be_played(monkeypatch):
    monkeypatch.setattr("gridkit_sudoku._playing.rules.prompt_budget", lambda puzzle: 0)
    assert after(puzzle="." * 63 + "5").board.rows == 8


def test_views_and_learners_tell_cells_apart():
    rules = Sudoku(size=4)
    cells = Cell(2), Cell(2, given=True), Cell(2, conflict=True), Cell(marks=frozenset({4, 1}))
    looks = [rules.look((0, 0), cell) for cell in cells]
    assert ([look.text for look in looks], len({look.ink for look in looks})) == (
        ["2", "2", "2", "14"],
        4,
    )
    for box, shades in [
        ((2, 3), ["aaabbb"] * 2 + ["bbbaaa"] * 2 + ["aaabbb"] * 2),
        ((1, 6), ["aaaaaa"] * 6),
    ]:
        color = [[Sudoku(box=box).look((r, c), Cell()).color for c in range(6)] for r in range(6)]
        assert ["".join("ab"[shade != 0xFFFFFF] for shade in row) for row in color] == shades
    assert rules.features(cells[1]) == (0, 1, 0, 0, 0, 0, 0, 0, 1, 0)
    assert rules.features(cells[3]) == (0, 0, 0, 0, 1, 0, 0, 1, 0, 0)
    assert gridkit.choices(after("r1c2=2"), [(0, 1)]).keys["delete"] == Erase((0, 1))
    assert gridkit.choices(after(puzzle="." * 144), [(0, 0)]).keys["b"] == Place((0, 0), 11)


@pytest.mark.parametrize(
    ("cells", "message"),
    [([0] * 15, "15 cells"), ([5] + [0] * 15, "from 0 to 4"), ([True] * 16, "not True")],
)
def test_a_puzzle_checks_its_cells(cells, message):
    with pytest.raises(OptionsError, match=message):
        Puzzle(cells)


def test_difficulty_is_checked_without_dealing_and_a_game_needs_a_puzzle():
    assert Sudoku(difficulty="hard").difficulty == "hard"
    with pytest.raises(OptionsError, match="at size 4"):
        Sudoku(size=4, difficulty="hard")
    with pytest.raises(OptionsError, match="no puzzle to start from"):
        Sudoku().start(None)


def test_every_mark_comes_back_from_beneath_a_digit_unless_a_peer_cleared_it():
    game = after("r1c2~1 r1c2~4 r1c2=2 r3c1~3 r3c1~2 r3c1=4 r4c1=2 r1c2=. r3c1=.", clear_marks=True)
    assert (game.board[0, 1].marks, game.board[2, 0].marks) == ({1, 4}, {3})


def test_looks_have_their_colours():
    look = Sudoku(size=4).look
    cells = Cell(2), Cell(2, given=True), Cell(2, conflict=True), Cell()
    assert [look((0, 0), cell).ink for cell in cells] == [0x2456B3, 0x1C2333, 0xC62828, 0x667085]
    assert look((0, 2), Cell()).color == 0xEDF0F6


def test_from_a_board_an_unsolvable_puzzle_has_no_finishing_move():
    game = Game(Sudoku(puzzle="12.....3...4...."), board=Board(4, 4, Cell()))
    assert game.rules.finishing_move(game.turn) is None


def test_a_generated_game_starts_without_the_reader_or_the_variants():
    code = "import sys, gridkit; gridkit.create('sudoku'); print(*sys.modules)"
    loaded = run_python(code).split()
    assert "gridkit_sudoku._solving.bits" in loaded
    assert {"gridkit_sudoku._files", "gridkit_sudoku._solving.variant_bits"}.isdisjoint(loaded)


def flagged(game):
    return {at.notation for at, cell in game.board.items() if cell.conflict}


def test_diagonals_and_regions_clash_like_any_unit():
    moves, blank = "r1c1=1 r4c4=1 r2c2=2 r1c2=3 r2c1=3", "." * 16
    assert flagged(played("sudoku", moves, puzzle=blank)) == {"r1c2", "r2c1"}
    assert flagged(played("sudoku", moves, puzzle=blank, variant="x")) > {"r1c1", "r4c4"}
    jigsaw = played("sudoku", f"{moves} r1c3=2", puzzle=f"{blank} regions=1112312233423444")
    assert flagged(jigsaw) == {"r2c2", "r1c3"}
    assert sudoku.region(jigsaw, box=0).positions == ((0, 0), (0, 1), (0, 2), (1, 1))


@pytest.mark.parametrize("seed", range(5))
def test_flags_in_a_killer_agree_with_a_plain_model(seed):
    game, chance = (
        gridkit.create("sudoku", size=4, variant="killer", seed=seed),
        random.Random(seed),
    )
    puzzle = game.rules.puzzle
    for _ in range(120):
        game.play(chance.choice(game.legal_moves()))
        digits = [cell.digit for _, cell in game.board.items()]
        wrong = set()
        for group in (*units(puzzle), *(cells for _, cells in puzzle.cages)):
            wrong |= {a for a in group for b in group if a != b and digits[a] == digits[b]}
        for total, cells in puzzle.cages:
            reached = sum(digits[cell] or 0 for cell in cells)
            if reached != total if all(digits[cell] for cell in cells) else reached >= total:
                wrong |= set(cells)
        assert [cell.conflict for _, cell in game.board.items()] == [
            bool(digit) and cell in wrong for cell, digit in enumerate(digits)
        ]
        assert game.status == {"empty cells": digits.count(None)}


@pytest.mark.parametrize(
    ("puzzle", "named"),
    [
        (Puzzle([0] * 36), {"2 rows by 3 columns"}),
        (Puzzle([0] * 25), set()),
        (Puzzle([0] * 25, diagonals=True, cages=[(3, [0, 1])]), {"diagonals", "cage"}),
        (Puzzle([0] * 16, regions="aaabcabbccdbcddd"), {"regions"}),
        (Puzzle([0] * 121), {"A for 10"}),
    ],
)
def test_the_rules_in_full_name_just_those_that_the_puzzle_has(puzzle, named):
    text = gridkit.create("sudoku", puzzle=puzzle).layout.rules
    parts = ("2 rows by 3 columns", "diagonals", "cage", "regions", "A for 10")
    assert {part for part in parts if part in text} == named


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1", "a cell of sudoku is Cell"),
        (Cell(5), "outside 1 to 4"),
        (Cell(marks=frozenset({77})), "outside 1 to 4"),
        (Cell(given=True), "a given with no digit"),
    ],
)
def test_a_board_that_is_no_sudoku_is_the_callers_error(cell, message):
    with pytest.raises(OptionsError, match=f"r1c1 .*{message}"):
        Game(Sudoku(puzzle=SMALL), board=Board(4, 4, cell))


@pytest.mark.parametrize("variant", [None, "x", "jigsaw", "killer"])
def test_a_position_keeps_hidden_marks_and_a_game_begun_from_it_is_saved(variant):
    game = gridkit.create("sudoku", size=4, seed=1, variant=variant)
    at = next(at for at, cell in game.board.items() if not cell.given).notation
    game.play(f"{at}~2")
    game.play(f"{at}=1")
    copy = gridkit.loads_position(gridkit.dumps_position(game))
    for each in (game, copy):
        each.play(f"{at}=.")
    assert gridkit.loads(gridkit.dumps(copy)).board == copy.board == game.board
    assert any(cell.marks == {2} for _, cell in copy.board.items())
