import sys

import pytest

from gridkit import Board, Look, OptionsError, draw
from gridkit.draw import _raster

BOARD = Board.from_rows([[Look(color=0xFF0000), Look(disc=0x0000FF), Look("8", ink=0)]])


@pytest.fixture
def resvg():
    pytest.importorskip("PIL")
    yield pytest.importorskip("resvg_py")
    _raster._has_font.cache_clear()


def test_pixels_have_each_cells_colour_and_text_at_its_place(resvg):
    drawing, pixels = draw.Drawing(BOARD), draw.pixels(BOARD, cell_size=40)
    (x0, y), (x1, _), (x2, _) = ([round(40 * n) for n in drawing.point(at)] for at in BOARD)
    assert (pixels.dtype.name, pixels.shape[2]) == ("uint8", 3)
    assert [pixels[y, x].tolist() for x in (x0, x1)] == [[255, 0, 0], [0, 0, 255]]
    assert pixels[y - 8 : y + 8, x2 - 8 : x2 + 8].min() < 40
    assert pixels[0].min() == pixels[-1].min() == pixels[:, -1].min() == 255
    assert draw.png(BOARD).startswith(b"\x89PNG")


def test_text_is_never_left_out_silently(resvg, monkeypatch):
    render = resvg.svg_to_bytes
    monkeypatch.setattr(resvg, "svg_to_bytes", lambda **k: render(**k, skip_system_fonts=True))
    _raster._has_font.cache_clear()
    with pytest.warns(UserWarning, match="install the DejaVu Sans font"):
        draw.png(BOARD)


def test_a_huge_picture_is_refused():
    with pytest.raises(OptionsError, match="lower cell_size"):
        draw.png(BOARD, cell_size=100_000)


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    with pytest.raises(ImportError, match=r"gridkit-games\[png\]"):
        draw.png(BOARD)


def test_a_huge_picture_is_refused_before_any_cell_is_drawn():
    class Undrawable:
        def __str__(self):
            raise AssertionError

    with pytest.raises(OptionsError, match="too large"):
        draw.png(Board(1000, 1000, Undrawable()))
