"""The page plays what was meant, and nothing else: taps, drags and typed numbers."""

import pytest

import gridkit
from tests.examples.special import before_a_multi_jump

expect = pytest.importorskip("playwright.sync_api").expect

pytestmark = pytest.mark.slow

GLIDE = """() => new Promise((underWay) => {
  const frame = document.getElementById("frame");
  let steps = 0;
  // A fling on a loaded machine may pause between frames, so each touch finds this one just moved.
  const nudge = () => frame.dispatchEvent(new Event("scroll"));
  addEventListener("pointerdown", () => (nudge(), nudge()), { capture: true, once: true });
  addEventListener("pointerdown", () => (steps = Infinity), { once: true });
  const step = () => {
    frame.scrollLeft += 1;
    if (++steps === 3) underWay();
    if (steps < 300) requestAnimationFrame(step);
  };
  step();
})"""


def played(me):
    me.settle()
    return [line["move"] for line in me.served()["log"]]


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_touch_that_stops_a_scrolling_board_opens_no_cell(person):
    me = person("phone").start("minesweeper", preset="expert")
    me.page.evaluate(GLIDE)
    me.page.touchscreen.tap(*middle(me.page.locator("#frame")))
    assert played(me) == []
    me.tap(0, 0)
    assert played(me) == ["r1c1"]


def test_a_tap_on_a_pinned_clue_fills_no_cell(person):
    me = person("small").start("nonogram", preset="15x15")
    if me.page.locator("#zoom").get_attribute("aria-pressed") != "true":
        me.touch("#zoom")
    x, _ = me.spot(12, 12)
    y = me.page.locator("#frame").bounding_box()["y"] + 20
    under = "([x, y]) => document.elementsFromPoint(x, y).some((e) => e.closest('[role=gridcell]'))"
    assert me.page.evaluate(under, [x, y])
    me.page.touchscreen.tap(x, y)
    assert played(me) == []


def test_the_buttons_of_a_result_take_no_tap_until_the_tapping_has_paused(person):
    me = person("phone").start("connect-four", "121212")
    me.page.clock.install()
    me.page.clock.pause_at(me.page.evaluate("Date.now() / 1000 + 1"))
    me.tap(0, 0)
    me.sees("#status", "X wins")
    for _ in range(2):
        me.page.touchscreen.tap(*middle(me.page.locator("#again")))
        me.page.clock.run_for(500)
    assert "rematch" not in me.api.ask(f"seats/{(key := me.key)}")
    me.page.clock.resume()
    me.touch("#again")
    me.sees("#status", "X to move")
    assert me.key != key


def test_a_double_tap_on_a_shared_device_plays_for_one_side(person):
    me = person("phone").start("connect-four")
    me.double_tap(*me.spot(0, 3), between=lambda: me.wait_for_move(1))
    assert played(me) == ["4"]
    me.tap(0, 3)
    assert played(me) == ["4", "4"]
    me.start("go")
    me.double_tap(*middle(me.button("Pass")), between=lambda: me.wait_for_move(1))
    assert played(me) == ["pass"]


def test_a_number_of_two_digits_is_one_column(person):
    presets = gridkit.games()["connect-four"].presets
    wide = next(name for name, options in presets.items() if options.get("cols") == 12)
    me = person().start("connect-four", preset=wide)
    for keys, count in [("10", 1), ("2", 2), ("13", 2), (["1", "Enter"], 3), ("1", 4)]:
        for key in keys:
            me.page.keyboard.press(key)
        if keys == "13":
            me.sees("#error", "There is no 13")
        me.wait_for_move(count)
    assert played(me) == ["10", "2", "1", "1"]


def test_a_number_of_two_digits_is_one_symbol_of_a_large_keypad(person):
    me = person().start("sudoku", preset="monster")
    cells = [move[:2] for move in me.solution()[:3]]
    for at, keys in zip(cells, ["10", "1", "16"], strict=True):
        me.tap(*at)
        me.page.keyboard.type(keys)
    assert len(played(me)) == 3
    for at, symbol in zip(cells, "A1G", strict=True):
        me.shows(*at, symbol)


def test_a_right_click_plays_nothing_in_a_game_with_no_tool_and_a_slow_tap_plays(person):
    me = person().start("connect-four")
    me.page.mouse.click(*me.spot(0, 3), button="right")
    assert played(me) == []
    me = person("phone").start("connect-four")
    with me.finger(*me.spot(0, 3)):
        me.page.wait_for_function("() => performance.now() - window.pressedAt > 600")
    me.wait_for_move(1)


@pytest.mark.parametrize("device", ["phone", "desktop"])
def test_a_piece_is_dragged_a_step_or_to_the_end_of_its_jumps(person, device):
    moves, jump = before_a_multi_jump()
    me = person(device).start("checkers", moves)
    me.drag(me.spot(*jump.path[0]), me.spot(*jump.path[-1]))
    me.sees("#news", f"played {jump}")
    step = gridkit.create("checkers").legal_moves()[0]
    me.start("checkers").drag(*(me.spot(*at) for at in step.path))
    me.sees("#news", f"played {step}")


@pytest.mark.parametrize("device", ["phone", "desktop"])
def test_a_drag_paints_one_line_of_cells_and_leaves_those_that_are_filled(person, device):
    me = person(device).start("nonogram", ["r2c3"])
    me.drag(me.spot(1, 0), me.spot(1, 2), me.spot(2, 4))
    me.wait_for_move(5)
    assert played(me) == ["r2c3", "r2c1", "r2c2", "r2c4", "r2c5"]
    if device == "desktop":
        me.drag(me.spot(3, 0), me.spot(4, 0), button="right")
        assert played(me)[5:] == ["cross r4c1", "cross r5c1"]
