"""The real window, driven by the events that a mouse and a keyboard send."""

import gc
import shutil
import subprocess
import threading
import time

import pytest

import gridkit
import gridkit_sudoku as sudoku
from gridkit import Position
from gridkit.scores import HighScores
from gridkit.settings import Settings
from tests.examples.special import before_a_multi_jump, before_a_pass
from tests.helpers import played
from tests.plugins.sudoku.samples import EASY, HARD

tk = pytest.importorskip("tkinter")
desktop = pytest.importorskip("gridkit_play.desktop.app")
menus = pytest.importorskip("gridkit_play.desktop.menus")


@pytest.fixture(scope="module")
def display():
    if not shutil.which("Xvfb"):
        pytest.skip("no Xvfb to give the window a display")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-terminate",
        "-screen",
        "0",
        "1000x900x24",
    ]
    # Tk holds its connection until the interpreter ends, and then the server ends too.
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with server.stdout, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        yield


class Player:
    def __init__(self, folder, screenshot_path):
        self.folder, self.screenshot_path = folder, screenshot_path
        self.errors, self.time = [], 0
        self.app = app = desktop.App(
            Settings(folder / "settings.json"), HighScores(folder / "scores")
        )
        app.report_callback_exception = lambda kind, error, traceback: self.errors.append(error)
        self.menus = menus.Menus(app)
        app.against_computer.set(False)

    @property
    def game(self):
        return self.app.game

    def wait(self, is_done=None):
        app, deadline = self.app, time.monotonic() + 60
        errands = app.dealing, app.thinking, app.hinting, app.errands
        app.update()
        while not (is_done() if is_done else not any(errand.is_running for errand in errands)):
            assert time.monotonic() < deadline
            time.sleep(0.005)
            app.update()

    def choose(self, *labels, wait=True):
        menu = self.menus
        for label in labels[:-1]:
            menu = menu.nametowidget(menu.entrycget(label, "menu"))
        menu.invoke(labels[-1])
        if wait:
            self.wait()

    def begin(self, game):
        self.app.begin(game)
        self.wait()

    def click(self, at, digit=None, *, button=1, times=1):
        view, at = self.app.view, Position(*at)
        x, y = view.spot(at, digit) if digit else view.middle(at)
        self.time += 5000  # Tk tells a double click by the times of the events.
        for _ in range(times):
            for kind in ("ButtonPress", "ButtonRelease"):
                view.event_generate(f"<{kind}-{button}>", x=int(x), y=int(y), time=self.time)
        self.wait()

    def type(self, *keys):
        self.app.view.focus_force()
        self.app.update()
        for key in keys:
            self.app.view.event_generate(f"<{key}>" if "-" in key else f"<Key-{key}>")
            self.wait()

    def push(self, label):
        next(b for b in self.app.buttons.winfo_children() if b["text"] == label).invoke()
        self.wait()

    def texts(self, at):
        view = self.app.view
        items = view.find_enclosed(*view.box(Position(*at), inset=-0.1))
        return {view.itemcget(i, "text"): view.coords(i) for i in items if view.type(i) == "text"}

    def solve(self):
        while not self.game.is_over:
            move = self.game.rules.finishing_move(self.game.turn)
            self.click(move.position, move.digit, times=2)

    def look(self, name):
        if path := self.screenshot_path(f"window-{name}"):
            self.app.update()
            subprocess.run(["import", "-window", "root", "-trim", path], check=True)

    def close(self):
        self.app.settings.close()
        self.app.scores.close()
        self.app.destroy()
        assert self.errors == []


@pytest.fixture
def player(display, tmp_path, screenshot_path, monkeypatch):
    monkeypatch.setattr("gridkit_play.warming.warm_up_soon", lambda game: None)
    yield (player := Player(tmp_path, screenshot_path))
    player.close()
    vars(player).clear()
    gc.collect()  # Tk's objects must be freed by this thread, not by a later worker's collection.


def test_a_clicker_move_repaints_five_cells_not_400(player, monkeypatch):
    player.choose("New", "Colour Clicker", "20x20")
    view, painted = player.app.view, []
    paint = view.paint_cell
    monkeypatch.setattr(view, "paint_cell", lambda at, cell: painted.append(at) or paint(at, cell))
    player.click((3, 3))
    assert (len(painted), list(player.texts((3, 3)))) == (5, ["1"])
    player.click((3, 3))
    assert len(painted) == 5
    player.app.geometry("500x600")
    player.wait(lambda: len(painted) > 5)
    assert len(painted) == 405


def test_a_whole_clicker_game_enters_the_high_scores(player):
    player.choose("New", "Colour Clicker", "5x5")
    while not player.game.is_over:
        player.click(player.game.legal_moves()[0].position)
    assert player.app.status.get() == "You win: every cell is coloured"
    assert player.app.note.get() == "Number 1 among your high scores."
    player.look("clicker")
    player.choose("Game", "High scores")
    (window,) = (child for child in player.app.winfo_children() if isinstance(child, tk.Toplevel))
    assert "Player" in [label["text"] for label in window.winfo_children()[0].winfo_children()]
    player.look("scores")


def test_connect_four_shows_its_line_until_dismissed_and_starts_again_at_the_same_size(player):
    player.choose("New", "Connect Four", "Small")
    for col in (0, 1, 1, 2, 2, 3, 2, 3, 3, 5):
        player.click((0, col))
    player.type("4")
    assert player.app.status.get() == "X wins: 4 in a row"
    assert len(player.app.view.find_withtag("line")) == 4
    player.look("connect-four")
    player.click((0, 0))
    player.wait(lambda: len(player.app.tk.splitlist(player.app.tk.call("after", "info"))) == 1)
    assert player.game.is_over  # And only the clock's timer is left, so it will stay so.
    player.type("Return")
    assert player.game.board == gridkit.Board(5, 8, None)


@pytest.mark.parametrize("game", [("Connect Four", "Classic"), ("Tic Tac Toe",)])
def test_the_computer_replies_and_undo_goes_back_to_the_persons_turn(player, game):
    player.choose("Game", "Against the computer")
    player.choose("New", *game)
    player.click((1, 1))
    assert len(player.game.history) == 2
    player.look(game[0].lower().replace(" ", "-") + "-opening")
    player.type("Control-z")
    assert player.game.history == ()
    player.push("Redo")
    assert len(player.game.history) == 2


def test_slow_work_never_freezes_the_window_and_a_new_game_drops_it(player, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("gridkit_play.desktop.opponent.think", lambda *_: release.wait(60) and "1")
    player.choose("Game", "Against the computer")
    player.choose("New", "Connect Four", "Classic")
    (old := player.game).play("4")
    player.app.play("5")
    player.wait(lambda: player.app.clock.get() != "0:00")
    player.choose("New", "Connect Four", "Small")
    release.set()
    assert (len(old.history), player.game.history, player.app.clock.get()) == (1, (), "0:00")
    assert len(player.app.tk.splitlist(player.app.tk.call("after", "info"))) == 1


def test_a_whole_sudoku_by_double_clicks(player):
    player.choose("New", "Sudoku", "Mini", "Hard")
    player.solve()
    assert player.app.status.get() == "You win: solved"
    assert (player.game.assisted, {type(move) for move in player.game.history}) == (
        False,
        {sudoku.Place},
    )


@pytest.mark.parametrize(
    ("preset", "last", "symbol"), [("Mini", 6, "6"), ("Classic", 9, "9"), ("Monster", 16, "G")]
)
def test_marks_sit_at_keypad_spots_and_a_click_toggles_them(player, preset, last, symbol):
    player.choose("New", "Sudoku", preset, "Easy")
    at = player.game.legal_moves()[0].position
    player.push("Pencil: off")
    for digit in (1, 5, last, 2, 2):
        player.click(at, digit)
    player.app.view.event_generate("<Leave>")
    spots, (x, y) = player.texts(at), player.app.view.middle(at)
    assert set(spots) == {"1", "5", symbol}
    assert spots["1"][0] < x < spots[symbol][0]
    assert spots["1"][1] < y < spots[symbol][1]
    assert last != 9 or spots["5"] == [x, y]
    player.look(f"sudoku-{preset.lower()}")


def test_sudoku_by_keyboard_with_a_hint(player):
    player.begin(gridkit.create("sudoku", puzzle=HARD))
    while len((hint := sudoku.hint(player.game.copy())).steps) < 2:
        player.game.play(hint.move)
    player.push("Hint")
    assert player.app.note.get() == f"Step 1 of {len(hint.steps) + 1}. {hint.nudge}"
    assert (player.app.view.find_withtag("hint"), player.game.assisted) == ((), True)
    for step in hint.steps:
        player.push("Next step")
        assert player.app.note.get().endswith(step.explanation)
        assert player.app.view.find_withtag("hint")
    player.look("sudoku-hint")
    assert str(hint.move.digit) in player.texts(hint.move.position)
    player.push("Hide hint")
    assert player.texts(hint.move.position) == {}
    player.type("space", "1", "5", "9", "space", "Left", "Right", str(hint.move.digit % 9 + 1))
    player.look("sudoku-conflict")
    player.type("BackSpace")
    assert set(player.texts(hint.move.position)) == {"1", "5", "9"}


def test_a_pass(player):
    moves, _ = before_a_pass()
    player.begin(played("reversi", moves, preset="small"))
    player.look("reversi")
    player.push("Pass")
    assert str(player.game.history[-1]) == "pass"


def test_a_flag(player):
    player.choose("New", "Minesweeper", "Intermediate")
    player.click((4, 4))
    at = player.game.legal_moves()[0].position
    player.click(at, button=3)
    assert list(player.texts(at)) == ["\N{BLACK FLAG}"]
    player.click(at)
    player.look("minesweeper")
    player.type("f")
    assert player.game.board[at] is None


def test_a_multi_jump(player):
    moves, jump = before_a_multi_jump()
    player.begin(played("checkers", moves))
    for at in jump.path:
        player.look("checkers")
        player.click(at)
    assert player.game.history[-1] == jump


def test_a_slide(player):
    player.choose("New", "?048", "Classic")  # Tk would take "2048" for an index.
    for _ in range(12):
        player.type(str(player.game.legal_moves()[-1]).title())
    assert len(player.game.history) == 12
    player.look("2048")


def test_saving_opening_and_exporting(player, monkeypatch, tmp_path):
    def pick(name):
        for dialog in ("askopenfilename", "asksaveasfilename"):
            monkeypatch.setattr(menus.filedialog, dialog, lambda **_: str(tmp_path / name))

    sudoku.write(EASY, tmp_path / "in.ss")
    for name, item in [("in.ss", "Open a sudoku*"), ("out.sdk", "Export*"), ("game.json", "Save*")]:
        pick(name)
        player.choose("File", item)
    assert list(sudoku.read(tmp_path / "out.sdk")) == [EASY]
    saved = player.game.id
    player.choose("New", "Checkers")
    player.choose("File", "Open\N{HORIZONTAL ELLIPSIS}")
    pick("in.ss")
    player.choose("File", "Open\N{HORIZONTAL ELLIPSIS}")
    assert (player.game.id, player.app.note.get()[:19]) == (saved, "The save is damaged")


def test_the_last_choices_are_remembered_and_odd_ones_do_no_harm(player, tmp_path):
    player.choose("New", "Sudoku", "Mini", "Hard")
    player.close()
    player.__init__(tmp_path, None)
    player.app.resume_choices()
    player.wait()
    assert (player.game.board.rows, player.game.options["difficulty"]) == (6, "hard")
    player.app.settings.update(game="gone", preset=[1], difficulty=5)
    player.type("Control-n")
    assert player.game.name != "sudoku"


def test_a_ranked_sudoku_reaches_the_shared_scores(player, service):
    player.app.settings.update(service=service, name="Zoë")
    player.choose("Online", "Ranked sudoku", "Mini", "Easy")
    player.solve()
    assert player.app.note.get().startswith("Ranked 1 on the service")
    player.choose("Online", "Send my result again")
    player.choose("Online", "Shared scores", "Mini", "Easy")
    (window,) = (child for child in player.app.winfo_children() if isinstance(child, tk.Toplevel))
    assert [label["text"] for label in window.winfo_children()[0].winfo_children()].count(
        "Zoë"
    ) == 1


@pytest.mark.filterwarnings("ignore:.*generating the puzzle here")
def test_the_window_says_when_the_provider_falls_back(player):
    player.app.settings["service"] = "not an address"
    player.choose("Game", "Sudokus from", "Service")
    player.choose("New", "Sudoku", "Mini", "Easy")
    assert player.app.note.get() == "No puzzle came from the service, so this one was made here."
