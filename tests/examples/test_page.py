"""The real page, in Chromium, on a phone by touch and on a desktop by mouse and keyboard."""

import itertools
import shutil

import pytest

from tests.examples.special import before_a_multi_jump, before_a_pass

playwright = pytest.importorskip("playwright.sync_api")
solution_moves = pytest.importorskip("tests.examples.load").solution_moves

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on the PATH")

DEVICES = {
    "phone": {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1100, "height": 760}},
}
WATCH = """() => {
  window.painted = new Set();
  new MutationObserver((records) => records.forEach(({ target }) => painted.add(target.id)))
    .observe(document.getElementById("board"), { childList: true, subtree: true });
}"""


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=quiet)


class Player:
    def __init__(self, page, url, device, screenshot_path):
        self.page, self.url, self.device, self.screenshot_path = page, url, device, screenshot_path
        page.goto(url)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def touch(self, selector):
        target = self.page.locator(selector)
        target.tap() if self.device == "phone" else target.click()
        self.settle()

    def click(self, row, col):
        self.touch(f"[role=row]:nth-child({row + 1}) > :nth-child({col + 1})")

    def press(self, key, button):
        if self.device == "phone":
            self.touch(f"#buttons button:text-is('{button}')")
        else:
            self.page.keyboard.press(key)
            self.settle()

    def new(self, game, **choices):
        for menu, choice in {"game": game, **choices}.items():
            self.page.select_option(f"#{menu}", choice)
        self.touch("#new button")

    def path(self):
        return f"{self.url}/api/games/{self.page.evaluate('JSON.parse(localStorage.gridkit).id')}"

    def served(self):
        return self.page.request.get(self.path()).json()

    def skip_to(self, moves):
        assert self.page.request.post(f"{self.path()}/moves", data={"at": 0, "moves": moves}).ok
        self.page.reload()
        self.settle()

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def look(self, name):
        assert (
            self.page.evaluate("document.documentElement.scrollWidth")
            == self.page.viewport_size["width"]
        )
        if path := self.screenshot_path(f"{self.device}-{name}"):
            self.page.screenshot(path=path)


@pytest.fixture(params=DEVICES)
def player(request, service, browser, screenshot_path):
    errors = []
    with browser.new_context(**DEVICES[request.param]) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield (player := Player(page, service, request.param, screenshot_path))
        assert (errors, player.text("#error")) == ([], "")


def test_a_clicker_move_repaints_five_cells_not_400(player):
    player.new("clicker", preset="20x20")
    player.page.evaluate(WATCH)
    player.click(3, 3)
    assert player.page.evaluate("painted.size") == 5


def test_a_whole_clicker_game_ranks_and_a_name_with_html_shows_as_text(player):
    player.new("clicker", preset="5x5")
    while gestures := player.served()["gestures"]:
        player.click(*gestures[0]["path"][0])
    assert player.text("#status") == "You win: every cell is coloured"
    player.page.fill("#name", name := "<img src=x onerror=alert(1)><b>me")
    player.touch("#claim button")
    assert (player.text("#scores bdi"), player.page.locator("#scores img").count()) == (name, 0)
    player.look("clicker")


def test_a_whole_connect_four_game_marks_its_line(player):
    player.new("connect-four", opponent="person")
    for col in (0, 1, 1, 2, 2, 3, 2, 3, 3, 5):
        player.click(0, col)
    player.press("4", None) if player.device == "desktop" else player.click(5, 3)
    assert player.text("#status") == "X wins: 4 in a row"
    assert player.page.locator(".decisive").count() == 4
    assert player.page.locator("#claim").is_hidden()
    player.look("connect-four")


def test_a_whole_sudoku_with_marks_and_a_reload(player):
    player.new("sudoku", preset="mini")
    moves = [move[1:].replace("c", "=").split("=") for move in solution_moves(player.served())]
    player.click(int(moves[0][0]) - 1, int(moves[0][1]) - 1)
    for key, button in [(" ", "Pencil"), ("2", "2"), ("6", "6")]:
        player.press(key, button)
    player.page.reload()
    player.settle()
    assert player.page.locator(".marks span").all_inner_texts() == ["", "2", "", "", "", "6"]
    for row, col, digit in moves:
        player.click(int(row) - 1, int(col) - 1)
        player.press(digit, digit)
    assert player.text("#status") == "You win: solved"


@pytest.mark.parametrize("preset", ["classic", "monster"])
def test_sudoku_shows_conflicts_and_fits_the_screen(player, preset):
    player.new("sudoku", preset=preset)
    view = player.served()
    moves = solution_moves(view)
    cells = [move.split("=")[0] for move in moves]
    # Two blank cells of one row, to be given the same digit.
    twins = next(
        pair for pair in itertools.pairwise(cells) if len({c.split("c")[0] for c in pair}) == 1
    )
    player.skip_to(
        [
            *(f"{cell}=1" for cell in twins),
            *moves[10:18],
            *(f"{cell}~{d}" for cell in cells[20:26] for d in (1, 5, 9)),
        ]
    )
    assert player.page.locator(".conflict").count() >= 2
    player.look(f"sudoku-{preset}")


def test_a_pass(player):
    player.new("reversi", preset="small", opponent="person")
    moves, _ = before_a_pass()
    player.skip_to(moves)
    player.look("reversi")
    player.press("p", "Pass")
    assert player.served()["at"] == len(moves) + 1


def test_a_flag(player):
    player.new("minesweeper", preset="intermediate")
    player.click(4, 4)
    index = next(i for i, cell in enumerate(player.served()["cells"]) if cell["after"] is None)
    if player.device == "phone":
        player.press(None, "Flag")
        player.touch(f"#cell-{index}")
    else:
        player.page.click(f"#cell-{index}", button="right")
        player.settle()
    assert player.text(f"#cell-{index}") == "\N{BLACK FLAG}"
    player.look("minesweeper")


def test_a_multi_jump(player):
    player.new("checkers", opponent="person")
    moves, jump = before_a_multi_jump()
    player.skip_to(moves)
    for at in jump.path[:-1]:
        player.click(*at)
    player.look("checkers")
    player.click(*jump.path[-1])
    assert player.served()["at"] == len(moves) + 1


def test_a_slide_by_key_button_and_swipe(player):
    player.new("2048")
    for _ in range(12):
        gesture = player.served()["gestures"][-1]
        player.press(f"Arrow{gesture['label']}", gesture["label"])
    down, right = {"up": (-80, 0), "down": (80, 0), "left": (0, -80), "right": (0, 80)}[
        player.served()["gestures"][0]["key"]
    ]
    player.page.hover("#board")
    box = player.page.locator("#board").bounding_box()
    player.page.mouse.down()
    player.page.mouse.move(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down)
    player.page.mouse.up()
    player.settle()
    assert player.served()["at"] == 13
    player.look("2048")


def test_the_keyboard_alone_plays_against_the_computer(player):
    player.new("tic-tac-toe")
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        player.page.keyboard.press(key)
    player.settle()
    assert (player.text("#cell-4"), player.text("#board").count("O")) == ("X", 1)
    player.look("tic-tac-toe")
