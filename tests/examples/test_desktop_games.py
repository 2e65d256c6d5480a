"""The window with every game, with secrets, and with games that are left half done."""

import pytest

import gridkit
from gridkit import Position
from gridkit.agents import RandomAgent
from tests.examples.test_desktop import Player, display, player  # noqa: F401
from tests.helpers import played
from tests.plugins.sudoku.samples import EASY

# ruff: noqa: F811


@pytest.fixture(autouse=True)
def quick_computer(monkeypatch):
    """It plays its first legal move. The list has the strength of each."""
    asked = []
    monkeypatch.setattr(
        "gridkit_play.desktop.opponent.think",
        lambda game, strength: asked.append(strength) or game.legal_moves()[0],
    )
    return asked


def point_at(player, point, event="<Button-1>"):
    x, y = player.app.view.to_pixels(point)
    player.time += 5000
    player.app.view.event_generate(event, x=x, y=y, time=player.time)
    player.wait()


def enter(player, move):
    """Make a move with the mouse, in the first way that the rules describe."""
    gesture, board = next(iter(player.game.rules.gestures(move))), player.app.view
    keypad = player.game.layout.keypad
    if gesture.edge:
        (x0, y0), (x1, y1) = board.drawing.edge(*gesture.path, gesture.edge)
        point_at(player, ((x0 + x1) / 2, (y0 + y1) / 2))
    elif keypad:
        player.click(*gesture.path, keypad.index(gesture.key.upper()) + 1, times=2)
    elif gesture.path and gesture.label:
        player.click(*gesture.path, button=3)
    elif gesture.label:
        player.push(gesture.label)
    else:
        for at in gesture.path:
            player.click(at)


def choose_fresh(player, top, submenu, label):
    """From a menu that is filled as it opens."""
    menu = player.menus.nametowidget(player.menus.entrycget(top, "menu"))
    menu = menu.nametowidget(menu.entrycget(submenu, "menu"))
    menu.tk.call(menu["postcommand"])
    menu.invoke(label)
    player.wait()


def buttons(player):
    return {b["text"]: str(b["state"]) == "normal" for b in player.app.buttons.winfo_children()}


def is_covered(player):
    return bool(player.app.panels.curtain.winfo_ismapped())


def painted(player):
    board = player.app.view
    items = board.find_withtag("cell")
    return sorted((board.coords(item), board.itemcget(item, "fill")) for item in items)


def relaunch(player):
    player.close()
    player.__init__(player.folder, player.screenshot_path)
    player.app.launch()
    player.wait()


def play_on(player, name, count):
    player.app.against_computer.set(True)
    player.begin(game := gridkit.create(name, seed=1))
    player.look(f"{name}-start")
    agent = RandomAgent(seed=1)
    while not game.is_over and (number := len(game.history)) < count:
        enter(player, move := game.rules.finishing_move(game.turn) or agent.choose(game))
        assert game.history[number] == move
    player.app.view.event_generate("<Leave>")
    player.look(f"{name}-{count}")
    by_diffs = painted(player)
    player.app.view.paint_all()
    assert painted(player) == by_diffs


@pytest.mark.parametrize("name", gridkit.games())
def test_every_game_is_played_with_the_mouse(player, name):
    play_on(player, name, 3)


@pytest.mark.slow
@pytest.mark.parametrize("name", gridkit.games())
def test_every_game_is_played_for_long(player, name):
    play_on(player, name, 120)


def test_quit_keeps_a_game_and_its_side_and_launch_resumes_it(player):
    player.choose("New", "Connect Four", "Small")
    choose_fresh(player, "Game", "Your side", "O")
    player.click((0, 3))
    before = player.game.id, player.game.history
    assert len(before[1]) == 3
    player.app.settings["side"] = 0
    relaunch(player)
    assert (player.game.id, player.game.history) == before
    assert player.app.status.get() == "Your move (O)"


def test_a_game_is_kept_without_quitting_and_not_once_it_is_over(player):
    player.begin(played("connect-four", "1 2 1 2 1"))
    player.click((0, 1))
    player.wait(player.app.shelf.paths)
    player.click((0, 0))
    player.wait(lambda: not player.app.shelf.paths())
    assert player.game.is_over


def test_new_keeps_the_old_game_in_the_file_menu(player):
    player.begin(old := played("connect-four", "4 4"))
    player.choose("New", "Checkers")
    choose_fresh(player, "File", "Unfinished games", "Connect Four, 2 moves")
    assert (player.game.id, player.game.history) == (old.id, old.history)
    assert len(player.app.shelf.paths()) == 1


def test_two_windows_that_resume_one_game_keep_both_lines_of_play(player):
    player.begin(played("connect-four", "4"))
    player.app.keep()
    shelf = player.app.shelf
    (other := shelf.take(shelf.paths()[0])).game.play("1")
    shelf.keep(other)
    player.click((0, 6))
    player.app.keep()
    assert {str(shelf.take(path).game.history[1]) for path in shelf.paths()} == {"1", "7"}


def test_a_game_that_cannot_be_kept_is_left_only_with_consent(player, monkeypatch):
    player.app.shelf.folder.write_text("a file is in the way")
    player.begin(old := played("connect-four", "4"))
    for answer in (False, True):
        monkeypatch.setattr("tkinter.messagebox.askokcancel", lambda *_, ok=answer, **__: ok)
        player.choose("New", "Checkers")
        assert (player.game is not old) == answer


def test_a_discarded_game_is_gone(player, monkeypatch):
    monkeypatch.setattr("tkinter.messagebox.askokcancel", lambda *_, **__: True)
    player.begin(played("connect-four", "4", preset="small"))
    player.app.keep()
    player.choose("File", "Discard this game")
    assert (player.app.shelf.paths(), player.game.board) == ([], gridkit.Board(5, 8, None))


@pytest.mark.parametrize("damage", [b"", b"\xff{", b"[]", b'{"title": "x", "save": 1}'])
def test_a_damaged_unfinished_game_is_named_and_left_alone(player, damage):
    player.app.shelf.folder.mkdir()
    (path := player.app.shelf.folder / "x.json").write_bytes(damage)
    relaunch(player)
    assert player.app.note.get().endswith("x.json is damaged")
    player.choose("New", "Checkers")
    assert path.read_bytes() == damage


def test_with_the_pencil_off_a_click_only_selects(player):
    player.begin(gridkit.create("sudoku", puzzle=EASY))
    at = player.game.legal_moves()[-1].position
    player.click(at, 3)
    assert (player.game.history, player.app.view.cursor) == ((), at)
    player.type("space")
    player.click(at, 3)
    player.click(at, 7, times=2)
    player.click(at, button=3)
    assert (player.game.board[at].marks, len(player.game.history)) == ({3}, 3)


def test_the_spots_show_under_the_pointer_but_not_on_a_given(player):
    player.begin(gridkit.create("sudoku", puzzle=EASY))
    board, given = player.app.view, next(at for at, c in player.game.board.items() if c.given)
    for at, spots in ((player.game.legal_moves()[0].position, "123456789"), (given, "")):
        point_at(player, board.drawing.point(at, "2"), "<Motion>")
        assert "".join(board.itemcget(i, "text") for i in board.find_withtag("spot")) == spots


def test_a_hint_in_connect_four_points_at_the_win(player, monkeypatch):
    monkeypatch.undo()
    player.begin(played("connect-four", "1 2 1 2 1 2"))
    player.push("Hint")
    assert (player.app.note.get()[:6], player.game.assisted) == ("Try 1.", True)
    assert player.app.view.advice.highlights == {"placement": ((2, 0),)}
    assert player.app.view.find_withtag("hint")
    player.look("connect-four-hint")


def test_resigning_is_confirmed_earns_no_score_and_can_be_undone(player, monkeypatch):
    player.app.against_computer.set(True)
    player.begin(played("connect-four", "1 2"))
    for answer in (False, True):
        monkeypatch.setattr("tkinter.messagebox.askokcancel", lambda *_, it=answer, **__: it)
        player.choose("Game", "Resign\N{HORIZONTAL ELLIPSIS}")
        assert player.game.is_over is answer
    assert player.app.status.get() == "You lost: X resigned"
    assert not player.app.scores.top(player.game)
    player.push("Undo")
    assert (player.game.player, len(player.game.history)) == ("X", 2)


def test_the_rules_are_shown_in_full(player):
    player.begin(played("go", "pass pass"))
    player.choose("Game", "Rules")
    (window,) = [w for w in player.app.winfo_children() if w.winfo_class() == "Toplevel"]
    (text,) = [w for w in window.winfo_children()[0].winfo_children() if w.winfo_class() == "Text"]
    assert text.get("1.0", "end").strip() == player.game.layout.rules
    player.look("go-rules")


@pytest.mark.slow
@pytest.mark.parametrize(
    "genre", ["light-up", "slitherlink", "kenken", "kakuro", "star-battle", "hitori"]
)
def test_each_genre_is_hinted_and_won_with_the_mouse(player, genre):
    pytest.importorskip("pysat")
    player.begin(gridkit.create(genre, seed=1))
    moves = gridkit.puzzles.solve(player.game)
    for number, move in enumerate(moves):
        if number == len(moves) // 2:
            player.push("Hint")
            assert player.app.view.find_withtag("hint")
            player.look(f"{genre}-hint")
        gesture = next(iter(player.game.rules.gestures(move)))
        drawing, at = player.app.view.drawing, gesture.path[0]
        if gesture.edge:
            (x, y), (u, v) = drawing.edge(at, gesture.edge)
            point_at(player, ((x + u) / 2, (y + v) / 2), "<Button-1>")
        else:
            player.click(at, int(gesture.key or 0), times=2 if gesture.key else 1)
        assert player.game.history[-1] == move
    assert player.app.status.get().startswith("You win")
    player.look(f"{genre}-won")


def test_a_right_click_crosses_out_an_edge(player):
    pytest.importorskip("pysat")
    player.begin(gridkit.create("slitherlink", seed=1))
    assert player.app.note.get().endswith("A right click on an edge is Cross.")
    x, y = player.app.view.drawing.point((1, 1))
    point_at(player, (x - 0.45, y), "<Button-3>")
    assert player.game.history == (player.game.parse("cross r2c2 left"),)


def test_a_weak_computer_is_remembered_and_makes_the_game_assisted(player, quick_computer):
    player.choose("Game", "Against the computer")
    player.choose("New", "Connect Four", "Classic")
    player.click((0, 3))
    assert (player.app.note.get(), player.game.assisted) == ("O played 1.", False)
    (mark,) = player.app.view.find_withtag("last")
    assert mark in player.app.view.find_enclosed(*player.app.view.box(Position(5, 0)))
    player.choose("Game", "Its strength", "Beginner")
    player.click((0, 3))
    assert (quick_computer, player.game.assisted) == (["strong", "beginner"], True)
    assert player.app.settings["strength"] == "beginner"


def test_the_person_is_told_that_they_lost(player):
    player.app.against_computer.set(True)
    player.begin(played("connect-four", "2 1 2 1 3 1"))
    player.click((0, 6))
    assert player.app.status.get() == "You lost: 4 in a row"


def test_a_pause_stops_the_clock_hides_the_board_and_takes_no_move(player):
    player.begin(played("connect-four", "4"))
    player.push("Pause")
    elapsed = player.game.elapsed
    player.type("1", "Control-z", "Control-h")
    player.look("paused")
    assert (is_covered(player), player.game.elapsed, len(player.game.history)) == (True, elapsed, 1)
    player.type("Return")
    assert not is_covered(player)
    player.wait(lambda: player.game.elapsed > elapsed)


def test_people_who_share_the_window_never_see_each_others_fleet(player):
    player.begin(gridkit.create("battleship", size=6, ships=1))
    empty = painted(player)
    assert is_covered(player)
    player.type("Return")
    enter(player, player.game.legal_moves()[0])
    assert painted(player) != empty
    player.click((0, 8))
    assert player.app.view.path == ()
    assert player.app.status.get() == "Press Enter before blue looks"
    player.look("battleship-placed")
    player.push("Hide, and pass to blue")
    player.look("battleship-covered")
    assert (is_covered(player), painted(player)) == (True, empty)
    assert not player.app.view.find_withtag("last")


def test_a_sealed_move_leaves_no_trace_for_the_next_person(player):
    player.begin(gridkit.create("tron"))
    before = painted(player)
    player.type("Up")
    assert (painted(player), player.app.note.get()) == (before, "Red has chosen.")
    player.type("Down")
    assert list(map(str, player.game.history)) == ["up", "down"]


def test_the_person_sits_at_the_bottom(player):
    player.choose("New", "Checkers")
    for side in player.game.players:
        choose_fresh(player, "Game", "Your side", side.capitalize())
        own = [at for at, piece in player.game.board.items() if piece and piece.player == side]
        assert min(player.app.view.middle(at)[1] for at in own) > player.app.view.winfo_height() / 2


def test_buttons_keep_their_places_and_the_status_is_shown(player):
    player.begin(gridkit.create("sokoban"))
    before = buttons(player)
    player.push(next(label for label in list(before)[4:] if before[label]))
    assert list(buttons(player)) == list(before)
    assert player.app.panels.facts.get().startswith("Boxes left: ")


def test_a_refused_click_is_explained(player):
    player.choose("New", "Checkers")
    player.click((0, 0))
    assert player.app.note.get() == "No move starts there."
    player.begin(played("connect-four", "1 1 1 1 1 1"))
    player.click((0, 0))
    assert player.app.note.get() == "Column 1 is full."


def test_the_player_is_told_what_a_right_click_does(player):
    player.choose("New", "Minesweeper", "Beginner")
    assert player.app.note.get().endswith("A right click on a cell is Flag.")


def test_other_options_are_checked_before_the_game_starts(player):
    player.choose("New", "Connect Four", "Classic")
    player.choose("Game", "With other options*")
    (window,) = (c for c in player.app.winfo_children() if c.winfo_class() == "Toplevel")
    _, cols, *_, problem, start = sorted(
        window.winfo_children()[0].winfo_children(),
        key=lambda w: w.grid_info()["row"] * 2 + w.grid_info()["column"],
    )
    cols.set("many")
    start.invoke()
    assert problem["text"] == "'many' is not a number"
    player.look("options")
    cols.set("9")
    start.invoke()
    player.wait()
    assert player.game.board.cols == 9


def test_a_variant_is_in_the_new_menu_and_is_remembered(player):
    player.choose("New", "Sudoku", "X variant", "Classic", "Easy")
    assert player.game.layout.lines
    relaunch(player)
    assert player.game.options["variant"] == "x"


def test_escape_puts_a_hint_away(player):
    player.begin(gridkit.create("sudoku", puzzle=EASY))
    before = painted(player)
    player.type("Control-h", "Control-h")
    assert painted(player) != before
    player.type("Escape")
    assert (painted(player), player.app.view.find_withtag("hint")) == (before, ())


def test_a_narrow_window_shows_every_button_and_the_whole_note(player):
    player.begin(gridkit.create("sudoku", puzzle=EASY))
    player.app.geometry("420x600")
    player.wait(lambda: player.app.buttons.winfo_width() < 420)
    player.app.note.set("word " * 100)
    player.wait()
    frame = player.app.buttons
    for button in frame.winfo_children():
        assert button.winfo_x() + button.winfo_width() <= frame.winfo_width()
        assert button.winfo_y() + button.winfo_height() <= frame.winfo_height()
    assert player.app.panels._note.yview() == (0, 1)


def test_moves_beyond_the_buttons_are_in_a_menu(player, monkeypatch):
    class Count(gridkit.Rules):
        def start(self, random):
            return gridkit.Start(gridkit.Board(1, 1, None))

        def legal_moves(self, turn):
            return range(100)

        def apply(self, turn, move):
            return gridkit.Step({(0, 0): move})

    monkeypatch.setattr("tkinter.Menu.tk_popup", lambda menu, *_: menu.invoke("last"))
    player.begin(gridkit.Game(Count()))
    player.push("More\N{HORIZONTAL ELLIPSIS}")
    assert player.game.history == (99,)


def test_the_settings_of_release_1_0_choose_the_first_game(player):
    player.app.settings.update(
        game="sudoku", preset="mini", difficulty="hard", provider="generator", computer=False
    )
    relaunch(player)
    assert (player.game.board.rows, player.game.options["difficulty"]) == (6, "hard")
