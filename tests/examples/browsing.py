"""A person at the real page, in Chromium."""

import contextlib
import functools
import importlib.resources
import math
import re
import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.examples.load import solution_moves
from tests.examples.serving import Client, ways

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
_TOUCH = {"has_touch": True, "is_mobile": True}
DEVICES = {
    "phone": {"viewport": {"width": 375, "height": 667}, **_TOUCH},
    "small": {"viewport": {"width": 320, "height": 480}, **_TOUCH},
    "landscape": {"viewport": {"width": 667, "height": 331}, **_TOUCH},
    "desktop": {"viewport": {"width": 1200, "height": 760}},
}
# The page times presses by their stamps, and `double_tap` may stamp one ahead of the clock.
_NOTE_TIMES = """
  const notePress = ({ timeStamp }) => (window.pressedAt = Math.max(timeStamp, performance.now()));
  addEventListener("pointerdown", notePress, true);
  addEventListener("scroll", () => (window.scrolledAt = performance.now()), true);"""
# This process runs the service too, and may pause for seconds. The page would take that for a slow
# service, or for a long press. So its timers with those delays can be muted.
_MUTE_TIMERS = """
  const later = setTimeout;
  window.muted = new Set([%d]);
  window.setTimeout = (run, ms) => later(window.muted.has(ms) ? () => {} : run, ms);"""
expect.set_options(timeout=60_000)


def page_constant(module, name):
    source = importlib.resources.files("gridkit_play.service").joinpath("page", module).read_text()
    return int(re.search(rf"const {name} = (\d+);", source)[1])


SLOW_MS, HOLD_MS = page_constant("seat.js", "SLOW_MS"), page_constant("input.js", "HOLD_MS")


@contextlib.contextmanager
def chromium():
    """It gives the function that launches a browser."""
    if CHROMIUM is None:
        pytest.skip("no Chromium on the PATH")
    quiet = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as driver:
        yield functools.partial(driver.chromium.launch, executable_path=CHROMIUM, args=quiet)


class Person:
    """One tab. Every method that waits does so for a condition."""

    def __init__(self, context, url, device, screenshot_path):
        self.page, self.url, self.device = context.new_page(), url, device
        self.screenshot_path, self.errors, self.api = screenshot_path, [], Client(url)
        self._last_tap = None
        self.page.add_init_script(_NOTE_TIMES + _MUTE_TIMERS % SLOW_MS)
        # If a page's first route comes after it has loaded, the next request may slip past it.
        self.page.route("**/no-such-address", lambda route: route.abort())
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))

    def visit(self, address=None):
        self.page.goto(address or self.url)
        self.settle()
        return self

    def start(self, game, moves=(), **choices):
        """Open a game that is dealt without the menu, after these moves."""
        key = self.api.start(game, **{"opponent": "here"} | choices)["key"]
        for move in moves:
            self.api.play(key, move)
        return self.open(key)

    def open(self, key):
        self.page.goto(f"{self.url}/#{key}")
        self.page.wait_for_function("(key) => history.state?.key === key", arg=key)
        self.settle()
        return self

    def choose(self, game, **choices):
        """Deal from the menu."""
        if not self.page.locator("#new-dialog").is_visible():
            self.touch("#open-new")
        self.touch(f"#tiles [value='{game}']")
        for name, value in choices.items():
            self.page.select_option(f"#new [name={name}]", value)
        self.touch("#deal")
        expect(self.page.locator("#new-dialog")).to_be_hidden()
        self.settle()

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("body:not(.empty)")

    def resize(self, device):
        self.device = device
        self.page.set_viewport_size(DEVICES[device]["viewport"])
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def hide(self, is_hidden=True):
        """A headless tab is always in sight, so it is only told that it is not."""
        self.page.evaluate(
            """(value) => {
              Object.defineProperty(document, "hidden", { value, configurable: true });
              document.dispatchEvent(new Event("visibilitychange"));
            }""",
            is_hidden,
        )

    def mute_timers(self, ms, is_muted=True):
        self.page.evaluate(f"void window.muted.{'add' if is_muted else 'delete'}({ms})")

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    @property
    def key(self):
        return self.page.evaluate("history.state.key")

    def served(self):
        return self.api.ask(f"seats/{self.key}")

    def touch(self, selector):
        self.use(self.page.locator(selector))

    def use(self, target):
        target.wait_for()
        box = target.bounding_box()
        self._avoid_a_double_tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        target.click() if self.device == "desktop" else target.tap()

    def agree(self, selector):
        """Press a button that asks whether it was meant, and say yes."""
        self.touch(selector)
        self.touch("#yes")

    def _avoid_a_double_tap(self, *spot):
        """A person who means two taps on one spot pauses between them."""
        if self._last_tap and math.dist(spot, self._last_tap) < 40:
            self.page.evaluate(
                "new Promise((go) => setTimeout(go, window.pressedAt + 650 - performance.now()))"
            )
        self._last_tap = spot

    def cell(self, row, col):
        return self.page.locator(f"#cell-{row}-{col}")

    def spot(self, row, col, edge=None):
        """Where a cell, or a side of it, is on the screen, once it is scrolled into sight."""
        x, y, width = self.cell(row, col).evaluate(
            """async (cell) => {
              const frame = document.getElementById("frame");
              const pause = (ms) => new Promise((done) => setTimeout(done, ms));
              cell.scrollIntoView({ block: "center", inline: "center" });
              if (frame.classList.contains("zoomed")) await new Promise(requestAnimationFrame);
              while (performance.now() - window.scrolledAt < 300) await pause(50);
              const { e, f, a } = cell.getScreenCTM();
              return [e, f, 100 * a];
            }"""
        )
        right, down = {"top": (0, -1), "right": (1, 0), "bottom": (0, 1), "left": (-1, 0)}.get(
            edge, (0, 0)
        )
        return x + 0.4 * width * right, y + 0.4 * width * down

    def tap(self, row, col, edge=None):
        pointer = self.page.mouse.click if self.device == "desktop" else self.page.touchscreen.tap
        x, y = self.spot(row, col, edge)
        self._avoid_a_double_tap(x, y)
        pointer(x, y)

    def drag(self, *spots, button="left"):
        """Press at the first point on the screen, and go through the others."""
        if self.device != "desktop":
            self.mute_timers(HOLD_MS)
            with self.finger(*spots[0]) as move_to:
                for spot in spots[1:]:
                    move_to(*spot)
            self.mute_timers(HOLD_MS, False)
            return
        self.page.mouse.move(*spots[0])
        self.page.mouse.down(button=button)
        for spot in spots[1:]:
            self.page.mouse.move(*spot, steps=2)
        self.page.mouse.up(button=button)

    def double_tap(self, x, y, between):
        """Two taps that are stamped a quarter of a second apart, however long `between` takes."""
        session, start = self.page.context.new_cdp_session(self.page), time.time()
        for after, pause in [(0, between), (0.25, None)]:
            for kind, points in [("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])]:
                touch = {"type": kind, "touchPoints": points, "timestamp": start + after}
                session.send("Input.dispatchTouchEvent", touch)
            if pause:
                pause()
        session.detach()
        self._last_tap = x, y

    def button(self, label):
        return self.page.locator("#buttons").get_by_role("button", name=label, exact=True)

    def press(self, key, label):
        """A key on the desktop, and its button elsewhere."""
        self.page.keyboard.press(key) if self.device == "desktop" else self.use(self.button(label))

    @contextlib.contextmanager
    def finger(self, x, y):
        """Hold a finger on the screen. It gives the function that moves the finger."""
        session = self.page.context.new_cdp_session(self.page)

        def send(kind, *points):
            touches = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

        send("touchStart", (x, y))
        yield lambda x, y: send("touchMove", (x, y))
        send("touchEnd")
        session.detach()

    def make_any_move(self, choice):
        state = self.served()
        group = choice(state["view"]["moves"])
        self._enter(state, choice(group["paths"]), choice(group["inputs"]))

    def make_move(self, notation):
        state = self.served()
        self._enter(state, *next(way for move, *way in ways(state["view"]) if move == notation))

    def _enter(self, state, path, way):
        """Enter a legal move by taps and buttons alone, knowing nothing of the game."""
        if self.page.locator("#unveil").is_visible():
            self.touch("#unveil")
        label, edge = way.get("mark") or way.get("label", ""), way.get("edge")
        if found := re.fullmatch("(.+) (top|right|bottom|left)", label):
            label, edge = found.groups()
        switches = self.page.locator("#buttons [aria-pressed]").all_inner_texts()
        mode = "Pencil" if "mark" in way else label if label in switches else None
        if mode:
            self.use(self.button(mode))
        for at in path:
            self.tap(*at, edge)
        if label and label != mode and not edge:
            self.use(self.button(label))
        self.wait_for_move(state["at"] + 1)
        if mode and self.button(mode).count():
            self.use(self.button(mode))

    def wait_for_move(self, count):
        self.page.wait_for_function(
            "(count) => JSON.parse(localStorage[`gridkit.game.${history.state.key}`]).at >= count",
            arg=count,
        )
        self.settle()

    def solution(self):
        """The row, column and symbol of each move that solves the open sudoku."""
        moves = solution_moves(self.api.ask(f"games/{self.key}"))
        parts = (re.split("[c=]", move[1:]) for move in moves)
        return [(int(row) - 1, int(col) - 1, symbol) for row, col, symbol in parts]

    def write(self, row, col, symbol):
        self.tap(row, col)
        self.press(symbol, symbol)

    def shows(self, row, col, text):
        expect(self.cell(row, col)).to_have_text(text)

    def counts(self, selector, count):
        expect(self.page.locator(selector)).to_have_count(count)

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, use_inner_text=True)

    def look(self, name):
        """Check that every control and message is on the screen, and take a picture if asked to."""
        if path := self.screenshot_path(f"{self.device}-{name}"):
            self.page.screenshot(path=path, animations="disabled")
        outside = self.page.evaluate(
            """() => [...document.querySelectorAll("nav *, #standing *, #actions *, #frame")]
              .filter((part) => {
                const { left, top, right, bottom } = part.getBoundingClientRect();
                return left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
              }).map((part) => part.id || part.textContent)"""
        )
        assert outside == [], name
        size = self.page.evaluate("[document.documentElement.scrollWidth, innerWidth]")
        assert size == [self.page.viewport_size["width"]] * 2
