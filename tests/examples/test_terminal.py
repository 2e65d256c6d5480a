"""The terminal player, driven by the lines that a person types."""

import io
import sys

import pytest

import gridkit
from gridkit_play.terminal.__main__ import main
from gridkit_play.terminal.table import CLEAR


@pytest.fixture
def run(monkeypatch, capsys):
    def run(arguments, *lines):
        monkeypatch.setattr(sys, "argv", ["terminal", "--seconds=0.01", *arguments.split()])
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        main()
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("name", gridkit.games())
def test_every_game_takes_a_move_and_saves_it(run, name, tmp_path):
    game = gridkit.create(name, seed=1)
    move, enter = str(game.legal_moves()[0]), [""] * 3
    run(f"{name} --seed 1 --no-computer", *enter, move, *enter, f"save {tmp_path / 'g'}", "quit")
    assert list(map(str, gridkit.load(tmp_path / "g").history)) == [move]


def test_two_people_play_to_the_end(run):
    assert "X wins: 4 in a row" in run("connect-four --no-computer", *"1212121")


def test_the_computer_takes_the_other_side_and_its_move_is_told(run):
    out = run("connect-four small -o connect=5 --side o", "quit")
    assert out.index("X is thinking") < out.index("\nX: ") < out.index("(X)") < out.index("O> ")


def test_a_refused_move_is_explained_and_asked_for_again(run):
    out = run("connect-four --no-computer", "9", "undo", "save", "\x1b[2J", "moves", "hint", "4")
    for part in ("no move to undo", "Name a file", "1, 2, 3, 4, 5, 6, 7", "Try ", "O> "):
        assert part in out
    assert "\x1b" not in out


def test_undo_goes_back_to_the_persons_turn_and_a_save_carries_on(run, tmp_path):
    run("connect-four", "1", "2", "undo", f"save {tmp_path / 'g'}")
    assert len(gridkit.load(tmp_path / "g").history) == 2
    run(f"--load {tmp_path / 'g'}", "undo", f"save {tmp_path / 'g'}")
    assert gridkit.load(tmp_path / "g").history == ()


@pytest.mark.parametrize(
    ("arguments", "secrets"),
    [
        ("battleship small -o ships=1", [("", "a1-a2", ""), ("", "e5-f5", "")]),
        ("tron", [("", "up"), ("", "left")]),
    ],
)
def test_at_a_shared_keyboard_the_next_persons_screen_holds_no_secret(run, arguments, secrets):
    one, other = (run(f"{arguments} --no-computer", *lines, "").split(CLEAR) for lines in secrets)
    assert len(one) == 2
    assert one[1] == other[1]
    assert one[1].startswith("Pass the keyboard to blue.")
    assert one[1].rstrip().endswith("blue>")


def test_with_no_game_named_it_lists_them_and_asks(run):
    out = run("", "conect-four", "connect-four small")
    assert out.index("sudoku") < out.index("did you mean") < out.index("7  8") < out.index("X> ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("connect-four --side Z", "player"), ("connect-four -o rows=x", "rows"), ("--load no", "no")],
)
def test_bad_arguments_end_with_a_message(run, arguments, message):
    with pytest.raises(SystemExit, match=f"gridkit: .*{message}"):
        run(arguments)


def test_a_sudoku_hint_comes_a_step_at_a_time(run):
    _, nudge, step, _ = run("sudoku -o puzzle=1.....2..3.....4", "hint", "hint").split("player> ")
    assert nudge.startswith("Step 1 of 2. Look for")
    assert step.index("<{") < step.index("Step 2 of 2. ")


def test_a_hint_leaves_out_the_marks_that_would_not_fit(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    step = run("sudoku -o variant=killer --seed 1", "hint", "hint").split("player> ")[2]
    assert "<{" in step
    assert max(map(len, step.splitlines())) <= 80


def test_a_person_reads_the_rules_and_resigns(run):
    out = run("go", "rules", "resign")
    assert out.index("positional superko") < out.index("black resigned") < out.index("You lost.")


def test_a_puzzle_explains_its_hint(run):
    pytest.importorskip("pysat")
    assert ", so r" in " ".join(run("light-up --seed 1", "hint").split())
