"""The defaults that rules get, options, and the JSON form of cells."""

import dataclasses
import enum
from fractions import Fraction
from pathlib import PurePosixPath

import attrs
import pytest

import gridkit
from gridkit import (
    Board,
    Game,
    Gesture,
    IllegalMoveError,
    Look,
    NotationError,
    Option,
    OptionsError,
    Position,
    Registry,
    Rules,
    Start,
    Step,
    option,
)
from tests.core.toys import Puppet, puppet, put


@dataclasses.dataclass(frozen=True)
class Say:
    word: str

    def __str__(self):
        return self.word


@dataclasses.dataclass(frozen=True)
class WordGame2(Rules):
    words: tuple = ("go", "Go", "Stop", "wait")
    limit: int = 3
    pace: float = 1.0

    def start(self, random):
        return Start(Board(1, 1, None))

    def legal_moves(self, turn):
        return map(Say, self.words)

    def apply(self, turn, move):
        return Step({(0, 0): move.word})


def configure(rules, **options):
    registry = Registry()
    registry.register(rules, "it")
    return registry.load("it").configure(**options)


def test_three_methods_make_a_game_with_sensible_defaults():
    game = Game(rules := WordGame2())
    assert (game.name, rules.title, rules.version, game.players) == (
        "word-game-2",
        "Word Game 2",
        1,
        ("player",),
    )
    assert (
        game.options
        == rules.score_table()
        == {"words": ["go", "Go", "Stop", "wait"], "limit": 3, "pace": 1.0}
    )
    assert (rules.look((0, 0), None), rules.look((0, 0), 0)) == (Look(""), Look("0"))
    assert rules.gestures(Say("go")) == [Gesture(label="go")]
    assert rules.all_moves() is rules.features(None) is rules.finishing_move(game.turn) is None
    assert rules.is_custom is rules.has_secrets is False


def test_the_default_parser_prefers_exact_text_and_else_ignores_case():
    game = Game(WordGame2())
    assert [game.play(text).move.word for text in ("Go", " go ", "STOP")] == ["Go", "go", "Stop"]
    for error in (NotationError, IllegalMoveError):
        with pytest.raises(
            error, match=r'^"GO" is not a legal move now; try "go", "Go", "Stop", \.\.\.$'
        ):
            game.play("GO")
    with pytest.raises(IllegalMoveError, match=r"""^"x" is not .* try "a", "b", "c"$"""):
        Game(WordGame2(("a", "b", "c"))).play(Say("x"))


def test_a_lookalike_of_another_type_is_not_a_legal_move():
    class Anything:
        def __eq__(self, other):
            return True

    assert Game(WordGame2()).can_play(Say("go"))
    assert not Game(WordGame2()).can_play(Anything())


def test_choices_follow_a_path_of_clicks():
    game = gridkit.create("sudoku", puzzle="1" + "." * 15)
    start, chosen = gridkit.choices(game), gridkit.choices(game, [(0, 1)])
    assert (start.move, len(start.cells), start.buttons, start.keys) == (None, 15, {}, {})
    assert (chosen.move, chosen.cells) == (None, frozenset())
    assert (str(chosen.keys["3"]), str(chosen.buttons["Mark 3"])) == ("r1c2=3", "r1c2~3")
    assert start
    assert chosen
    assert not gridkit.choices(game, [(0, 0)])
    assert gridkit.choices(gridkit.create("clicker"), [(2, 1)]).move.position == Position(2, 1)


def test_a_gestures_path_may_be_a_list():
    class Listed(Puppet):
        def legal_moves(self, turn):
            return [Say("go")]

        def gestures(self, move):
            return [Gesture(path=[Position(0, 0)])]

    assert gridkit.choices(Game(Listed()), [(0, 0)]).move == Say("go")


@attrs.frozen
class Tuned(Puppet):
    low: int = option(5, low=2)
    high: int = option(5, high=9)
    mode: str = option("a", choices=("a", "b"))
    flag: bool = option(False)
    odd: int = attrs.field(default=1, validator=attrs.validators.in_([1, 3]))
    label: str = attrs.field(default="", converter=str)


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        (Tuned, {"low": 1}, "low must be an integer from 2, not 1"),
        (Tuned, {"high": 10}, "high must be an integer up to 9, not 10"),
        (Tuned, {"high": 1.0}, "high must be an integer up to 9, not 1.0"),
        (Tuned, {"high": None}, "not None"),
        (Tuned, {"mode": "c"}, 'mode must be one of "a", "b", not "c"'),
        (Tuned, {"flag": 1}, "flag must be true or false, not 1"),
        (Tuned, {"odd": 2}, r"it refuses these options: 'odd' must be in \[1, 3\]"),
        (WordGame2, {"limit": True}, "limit must be an integer, not True"),
        (WordGame2, {"pace": "1"}, 'pace must be a number, not "1"'),
    ],
)
def test_options_are_validated_with_the_allowed_values(rules, options, message):
    with pytest.raises(OptionsError, match=message):
        configure(rules, **options)


def test_bounds_are_inclusive_and_values_become_built_in_types():
    class Mode(enum.StrEnum):
        B = "b"

    rules = configure(Tuned, low=2, high=9, mode=Mode.B, label=7)
    assert (rules.low, rules.high, type(rules.mode), rules.label) == (2, 9, str, "7")
    assert configure(WordGame2, pace=2).pace == 2


def test_numpy_integers_count_as_integers_and_booleans_do_not():
    numpy = pytest.importorskip("numpy")
    game = gridkit.create("connect-four", cols=numpy.int64(5), seed=numpy.uint8(3))
    assert (game.board.cols, type(game.options["cols"]), type(game.seed)) == (5, int, int)
    assert configure(Tuned, flag=numpy.True_).flag is True
    for truth in (True, numpy.True_):
        with pytest.raises(OptionsError, match="cols must be an integer from 1 to 1000, not True"):
            gridkit.create("connect-four", cols=truth)


def test_menus_can_learn_what_an_option_allows():
    options = gridkit.games()["sudoku"].options
    assert options["size"] == Option(9, 3, 25)
    assert options["difficulty"] == Option("easy", choices=("easy", "medium", "hard", "expert"))


class Shade(enum.Enum):
    DARK = "dark"
    MIXED = (1, 2)


class Bare:
    __slots__ = ("__dict__", "b")

    def __init__(self):
        self.a, self.b = 1, 2


@attrs.frozen
class Cached:
    value: int
    note: int = attrs.field(eq=False)


@pytest.mark.parametrize(
    ("cell", "json"),
    [
        (Shade.DARK, "dark"),
        (Shade.MIXED, "MIXED"),
        ((1, ("a", None), 0.5), [1, ["a", None], 0.5]),
        (frozenset({10, 9}), [9, 10]),
        (frozenset({"b", "a", 1}), ["a", "b", 1]),
        ({2: Shade.DARK}, {"2": "dark"}),
        (Say("x"), {"word": "x"}),
        (Cached(1, 2), {"value": 1}),
        (Bare(), {"a": 1, "b": 2}),
        (Fraction(1, 2), "1/2"),
    ],
)
def test_any_cell_has_a_json_form(cell, json):
    assert puppet().play(put({(0, 0): cell})).to_json()["changes"][0]["after"] == json


def test_any_option_has_a_json_form():
    words = Shade.MIXED, frozenset("ba"), {1: PurePosixPath("a/b")}, None
    assert WordGame2(words).options["words"] == [[1, 2], ["a", "b"], {"1": "a/b"}, None]


def test_rules_keep_their_own_names_and_work_with_other_bases():
    class Tagged:
        def __init_subclass__(cls, tag, **others):
            cls.tag = tag

    class Mine(WordGame2, Tagged, tag=7):
        name, title = "own-name", "Own Title"

    assert (Mine.name, Mine.title, Mine.tag) == ("own-name", "Own Title", 7)
