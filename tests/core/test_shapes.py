"""The vocabulary in which rules describe a board."""

import json
import pickle

import pytest

from gridkit import Gesture, Layout, Look, Preset
from gridkit._rules.layout import misfit

FULL = Layout(
    grid="dots",
    missing=[(1, 1), (0, 1)],
    regions=[[(0, 0), (1, 0)]],
    cages=[[(0, 0)]],
    lines=[[(0, 0), (1, 0)]],
    corners={(0, 0): 12},
    captions={(0, 0): "Sea"},
    labels={"left": ["1 2", 3]},
    sides={"left": 1, "top": 2},
    row_names=range(2),
    col_names="ab",
    flipped=["white"],
    keypad="12",
    help="Win.",
)


def test_a_plain_look_has_the_json_of_1_0():
    assert Look("x", color=1).to_json() == {"text": "x", "color": 1, "disc": None, "ink": None}


def test_a_look_gains_a_json_key_for_each_field_that_is_set():
    look = Look(shape="ring", marks=[1], edges={"top": 0}, italic=True, alert=True, name="n")
    assert look.to_json() == Look().to_json() | {
        "shape": "ring", "marks": ["1"], "edges": {"top": 0}, "italic": True, "alert": True,
        "name": "n",
    }  # fmt: skip
    assert eval(repr(look)) == look


def test_looks_that_draw_the_same_are_equal():
    one, other = Look(edges={"top": 1, "left": 2}, name="a"), Look(edges={"left": 2, "top": 1})
    assert {one} == {other}


def test_a_layouts_json_has_only_what_is_set():
    assert Layout().to_json() == {}
    assert FULL.to_json() == {
        "grid": "dots",
        "missing": [[0, 1], [1, 1]],
        "regions": [[[0, 0], [1, 0]]],
        "cages": [[[0, 0]]],
        "lines": [[[0, 0], [1, 0]]],
        "corners": [[[0, 0], "12"]],
        "captions": [[[0, 0], "Sea"]],
        "labels": {"left": ["1 2", "3"]},
        "sides": {"top": 2, "left": 1},
        "row_names": ["0", "1"],
        "col_names": ["a", "b"],
        "flipped": ["white"],
        "keypad": ["1", "2"],
        "help": "Win.",
    }


def test_a_layout_survives_json_and_pickle():
    assert {Layout(**json.loads(json.dumps(FULL.to_json()))), pickle.loads(pickle.dumps(FULL))} == {
        FULL
    }


def test_one_name_is_one_flipped_player_not_its_letters():
    assert Layout(flipped="white").flipped == ("white",)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Layout(grid="hex"), "squares, hexagons"),
        (lambda: Layout(sides={"north": 1}), "top, right"),
        (lambda: Look(shape="blob"), "disc, ring"),
        (lambda: Gesture(edge="up"), "top, right"),
    ],
)
def test_an_unknown_word_is_refused_with_the_known_ones(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    ("layout", "why"),
    [
        (FULL, None),
        (Layout(cages=[[(2, 0)]]), "the layout's cages has (2, 0), which is off the board"),
        (Layout(col_names="abc"), "the layout has 3 col_names, and the board needs 2"),
        (Layout(labels={"top": ["1"]}), "the layout has 1 top labels, and the board needs 2"),
    ],
)
def test_a_layout_must_fit_its_board(layout, why):
    assert misfit(layout, 2, 2) == why


def test_a_preset_is_still_a_dict_and_may_have_an_option_called_title():
    preset = pickle.loads(pickle.dumps(Preset("Big", title="x")))
    assert (preset.title, json.dumps(preset)) == ("Big", '{"title": "x"}')
