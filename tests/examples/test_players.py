"""The command `gridkit-play`, and the board widget."""

import gc

import pytest

import gridkit
from gridkit_play.__main__ import main
from tests.examples.test_desktop import display, tk  # noqa: F401
from tests.test_docs import ROOT, blocks

widget = pytest.importorskip("gridkit_play.widget")


@pytest.fixture
def root(display):  # noqa: F811
    root, errors = tk.Tk(), []
    root.report_callback_exception = lambda kind, error, traceback: errors.append(error)
    yield root
    root.destroy()
    gc.collect()
    assert errors == []


def shown(root, source, **options):
    board = widget.BoardWidget(root, source, **options)
    board.pack(fill="both", expand=True)
    root.update()
    return board


def click(board, at):
    x, y = board.canvas.middle(gridkit.Position(*at))
    board.canvas.event_generate("<Button-1>", x=x, y=y)
    board.update()


def test_the_manuals_example_shows_a_board(display, monkeypatch):  # noqa: F811
    def click_and_close(root):
        root.update()
        click(board := root.winfo_children()[0], (0, 3))
        seen.append(board.canvas.view.history)
        root.destroy()

    seen = []
    monkeypatch.setattr(tk.Tk, "mainloop", click_and_close)
    exec(next(text for kind, _, text in blocks(ROOT / "docs/desktop.md") if kind == "py"), {})
    gc.collect()
    assert [list(map(str, history)) for history in seen] == [["4"]]


def test_the_widget_plays_clicks_and_follows_the_programs_own_moves(root):
    board = shown(root, game := gridkit.create("connect-four"))
    click(board, (0, 3))
    game.play("1")
    assert list(map(str, game.history)) == ["4", "1"]
    (mark,) = board.canvas.find_withtag("last")
    assert mark in board.canvas.find_enclosed(*board.canvas.box(gridkit.Position(5, 0)))
    board.destroy()
    game.play("2")  # It would raise if the widget still listened.


def test_a_widget_on_a_view_takes_only_that_players_moves(root):
    game, entered = gridkit.create("connect-four"), []
    board = shown(root, game.view("O"), on_move=entered.append)
    click(board, (0, 3))
    game.play("1")
    click(board, (0, 2))
    assert (list(map(str, entered)), len(game.history)) == (["3"], 1)


def test_a_widget_on_a_game_with_secrets_turns_to_the_mover(root):
    board = shown(root, game := gridkit.create("battleship", size=6, ships=1))
    click(board, (0, 0)), click(board, (0, 1))
    assert (game.player, board.canvas.view.board[0, 0]) == ("blue", None)


def test_the_window_opens_on_the_game_and_side_that_are_named(display, tmp_path, monkeypatch):  # noqa: F811
    seen = []

    def look_and_close(app):
        seen.append((app.game.options["size"], app.table.sitting.person))
        app.destroy()

    monkeypatch.setattr("gridkit_play.desktop.app.App.mainloop", look_and_close)
    monkeypatch.setattr("gridkit_play.warming.warm_up_soon", lambda game: None)
    main(["hex", "--window", "-o", "size=4", "--side", "Black", "--data", str(tmp_path)])
    gc.collect()
    assert seen == [(4, "black")]


def test_serving_prints_the_address_of_the_game(monkeypatch, capsys):
    pytest.importorskip("fastapi")
    monkeypatch.setattr("gridkit_play.service.__main__.serve", lambda args: print(args.port))
    main(["go", "small", "--serve", "--port", "8123"])
    assert capsys.readouterr().out == "Open http://127.0.0.1:8123/?game=go&preset=small\n8123\n"


@pytest.mark.parametrize("way", [[], ["--window"], ["--serve"]])
def test_a_misspelt_game_is_named_before_anything_opens(way):
    with pytest.raises(SystemExit, match='did you mean "connect-four"'):
        main(["conect-four", *way])


@pytest.mark.slow
def test_warming_up_leaves_the_kernels_ready():
    pytest.importorskip("numba")
    from gridkit_play import warming

    warming.warm_up("breakthrough")
    warming.warm_up("no-such-game")
    assert (warming.is_ready("breakthrough"), warming.is_ready("no-such-game")) == (True, False)
