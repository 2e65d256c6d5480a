import contextlib
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import gridkit
from gridkit import FormatError, GridkitError, OptionsError
from gridkit.scores import HighScores, Score, Table
from tests.helpers import FakeClock, play_on, played


@pytest.fixture
def scores(tmp_path):
    with HighScores(tmp_path / "new" / "scores", now=lambda: 5.0) as scores:
        yield scores


def finished(name="clicker", seconds=1, **options):
    game = gridkit.create(name, clock=(clock := FakeClock()), **options)
    clock.now += seconds
    return play_on(game, 9999)


def test_a_game_with_no_score_ranks_by_time_and_a_tie_goes_to_the_first(scores):
    added = [
        scores.add(finished(seconds=s, size=2), name)
        for name, s in zip("abcd", (5, 3, 9, 5), strict=True)
    ]
    assert [score.rank for score in added] == [1, 1, 3, 3]
    table = Table("clicker", {"extra": 4, "size": 2})
    assert [(s.rank, s.name, s.elapsed) for s in scores.top(table, 3)] == [
        (1, "b", 3),
        (2, "a", 5),
        (3, "d", 5),
    ]
    assert added[1] == Score("b", None, 3, 5.0, added[1].game_id, 1)


def test_a_game_with_a_score_ranks_by_it_even_when_lost(scores):
    games = [finished("2048", size=2, seed=seed) for seed in range(12)]
    for game in games:
        added = scores.add(game, "p")
        assert added in scores.top(game, 99)
    assert [score.score for score in scores.top(games[0])] == sorted(g.score for g in games)[
        :-11:-1
    ]


def test_tables_go_by_size_and_difficulty_not_by_puzzle_and_keep_help_and_own_puzzles_apart(scores):
    helped = finished("sudoku", size=4)
    helped.mark_assisted()
    own = finished("sudoku", puzzle=helped.options["puzzle"], difficulty="easy")
    games = [*(finished("sudoku", size=size) for size in (4, 4, 6)), helped, own]
    for game in games:
        scores.add(game, "p")
    assert [len(scores.top(game)) for game in games] == [2, 2, 1, 1, 1]
    assert set(scores.tables()) == set(map(Table.of, games))
    assert scores.top(Table("sudoku", own.rules.score_table(), rules_version=2)) == []


def test_a_game_is_recorded_once_with_its_replay(scores):
    first = scores.add(game := finished(), "first")
    assert scores.replay(first).history == game.history
    game.undo()
    game.redo()
    for again in (game, game.copy(), gridkit.loads(gridkit.dumps(game))):
        assert scores.add(again, "second") == first
    assert len(scores.tables()) == 1
    with pytest.raises(OptionsError, match="has no game"):
        scores.replay(Score("", None, 0, 0, "other", 1))


def test_lost_drawn_and_unfinished_games_do_not_rank_by_time(scores):
    lost = played("minesweeper", "r5c5", seed=1)
    with pytest.raises(OptionsError, match="not over"):
        scores.add(lost, "p")
    lost.play(min(lost.turn.state.mines).notation)
    won = played("connect-four", "1", connect=1)
    assert scores.add(lost, "p") is scores.add(finished("connect-four", cols=1), "p") is None
    assert scores.add(won, "p", player="O") is None
    assert scores.tables() == []
    assert scores.add(won, "p", player="X").rank == 1


@pytest.mark.parametrize(
    "name", ["'); DROP TABLE scores; --", "\N{SNOWMAN}" * 64, "a\0b\n", "007", " <b> "]
)
def test_names_are_any_text(scores, name):
    scores.add(game := finished(), name)
    assert scores.top(game)[0].name == name


def test_wrong_arguments_are_refused(scores):
    game = finished()
    for name in ("", " ", "x" * 65, None, "\ud800"):
        with pytest.raises(OptionsError, match="name"):
            scores.add(game, name)
    for call in (
        lambda: scores.top(game, -1),
        lambda: scores.top("clicker"),
        lambda: scores.add(game, "p", player="Z"),
    ):
        with pytest.raises(OptionsError):
            call()


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("CREATE TABLE theirs (a)", "another program's"),
        (
            f"PRAGMA application_id = {int.from_bytes(b'GRID')}; PRAGMA user_version = 2",
            "newer schema version 2",
        ),
        (None, "damaged, or not a database"),
    ],
)
def test_a_file_that_is_not_ours_is_reported_and_left_alone(tmp_path, statements, message):
    (path := tmp_path / "a").write_text("" if statements else "hello " * 99)
    if statements:
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.executescript(statements)
    before = path.read_bytes()
    with pytest.raises(FormatError, match=message):
        HighScores(path)
    assert path.read_bytes() == before
    with pytest.raises(GridkitError, match="cannot use the scores"):
        HighScores(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="sets the folder as Linux does")
def test_the_default_file_is_in_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    HighScores(app="mine").close()
    assert (tmp_path / "mine" / "scores.sqlite").exists()


def test_threads_can_share_it(scores):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: scores.add(finished(size=1), "p"), range(40)))
    assert len(scores.top(finished(size=1), 99)) == 40


def test_four_processes_adding_250_scores_each_leave_1000(tmp_path):
    code = """if True:
        import sys, gridkit
        with gridkit.scores.HighScores(sys.argv[1]) as scores:
            for _ in range(250):
                game = gridkit.create("clicker", size=1)
                game.play("r1c1")
                scores.add(game, "p")"""
    writers = [subprocess.Popen([sys.executable, "-c", code, tmp_path / "a"]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    with HighScores(tmp_path / "a") as scores:
        assert len(scores.top(finished(size=1), 9999)) == 1000
