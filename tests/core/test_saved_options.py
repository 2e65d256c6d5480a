"""Options come back from a save as the values that they were."""

import dataclasses
import enum
import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple

import attrs
import pytest

import gridkit
from gridkit import Board, FormatError, Game, OptionsError, Position, Rules, Start, Step, option
from tests.core.test_evolving import registry_of
from tests.core.toys import Puppet


class Shade(enum.Enum):
    DARK = "dark"
    MIXED = (1, 2)


class Sides(enum.Flag):
    TOP = 1
    LEFT = 2


class Ship(NamedTuple):
    at: Position
    shade: Shade


@attrs.frozen
class Size:
    rows: int


class Maze(Rules):
    """Its one cell shows its option, so that the digest depends on every type in it."""

    def start(self, random):
        return Start(Board(1, 1, repr(self.it)))

    def legal_moves(self, turn):
        return [0]

    def apply(self, turn, move):
        return Step({})


def maze(hint, default, base=Maze, **field):
    fields = {"it": attrs.field(default=default, **field)}
    rules = attrs.make_class("It", fields, (base,), frozen=True)
    rules.__annotations__ = {"it": hint}
    return rules


def reloaded(rules, text):
    return gridkit.loads(text, registry=registry_of(rules)).rules.it


ANNOTATED = [
    (tuple[tuple[int, int], ...], (), ((0, 0),)),
    (tuple, (), ((0, 0),)),
    (Any, ((1, 1),), ((0, 0), (2, 2))),
    ("Sequence[Position] | None", None, (Position(0, 1),)),
    (frozenset[tuple[int, Shade]], frozenset(), frozenset({(0, Shade.MIXED)})),
    (Sequence[list[int]], [], [[1]]),
    (Shade, Shade.DARK, Shade.MIXED),
    (Shade | None, None, Shade.DARK),
    (Literal[Shade.DARK, None], None, Shade.DARK),
    (Sides, Sides.TOP, Sides.TOP | Sides.LEFT),
    (tuple[Ship, ...], (), (Ship(Position(1, 2), Shade.DARK),)),
    (Mapping[int, tuple[int, ...]], {}, {-1: (2,)}),
    (dict[Position, Shade], {}, {Position(1, 2): Shade.DARK}),
    (dict[Shade, int], {}, {Shade.DARK: 1}),
    (Any, {(0, 0): 1}, {(1, 2): 3}),
    (Fraction, Fraction(1), Fraction(1, 3)),
    (Decimal, Decimal(1), Decimal("7.5")),
    (PurePosixPath | None, None, PurePosixPath("a/b")),
    (Size, Size(3), Size(3)),
    ("NotImported", (), ((0, 0),)),
    (str | Shade, "", "dark"),
]


@pytest.mark.parametrize(("hint", "default", "value"), ANNOTATED, ids=range(len(ANNOTATED)))
def test_the_annotation_or_the_default_brings_back_an_options_types(hint, default, value):
    rules = maze(hint, default)
    text = gridkit.dumps(game := Game(rules(value)))
    assert "typed_options" not in text  # So a save of 1.0 is put right too.
    assert repr(reloaded(rules, text)) == repr(value)
    assert gridkit.create("it", registry=registry_of(rules), **game.options).board == game.board


@pytest.mark.parametrize(
    "value", [((0, 0),), [(1,), {2}], {1: frozenset({Position(0, 1)}), (2, 3): None}]
)
def test_containers_come_back_with_no_annotation_to_go_by(value):
    rules = maze(Any, None)
    assert repr(reloaded(rules, gridkit.dumps(Game(rules(value))))) == repr(value)


def test_typed_options_have_a_fixed_form_and_give_way_to_an_edit():
    rules = maze(Any, None, Quiet)
    save = json.loads(gridkit.dumps(Game(rules({1: (Position(0, 1),)}))))
    assert save["typed_options"] == {"it": {"dict": [[1, {"tuple": [{"Position": [0, 1]}]}]]}}
    del save["checksum"]
    assert reloaded(rules, json.dumps(save | {"options": {"it": 5}})) == 5
    for damage in ([], {"it": {"eval": []}}, {"it": {"set": [{"list": []}]}}, {"it": [1]}):
        with pytest.raises(FormatError, match='"typed_options" cannot be'):
            reloaded(rules, json.dumps(save | {"typed_options": damage}))


def test_dataclasses_choices_and_shallow_converters_keep_their_types_too():
    data = dataclasses.make_dataclass("It", [("it", tuple, ())], bases=(Maze,), frozen=True)

    @attrs.frozen
    class It(Maze):
        it: Any = option(None, choices=[None, ((0, 0),)])  # noqa: RUF009

    for rules in (data, It, maze(tuple, (), converter=tuple)):
        assert reloaded(rules, gridkit.dumps(Game(rules(((0, 0),))))) == ((0, 0),)


def test_a_converter_that_takes_only_the_json_form_still_gets_it():
    rules = maze(Shade, "dark", converter=lambda text: Shade[text.upper()])
    assert reloaded(rules, gridkit.dumps(Game(rules("dark")))) is Shade.DARK


def test_a_migration_gets_json_and_its_rules_get_their_types():
    class Later(Maze):
        version = 2

        @classmethod
        def migrate(cls, version, options, moves):
            assert options == {"it": [[0, 0]]}
            return cls(**options), moves

    text = gridkit.dumps(Game(maze(tuple, ())(((0, 0),))))
    assert reloaded(maze(tuple, (), Later), text) == ((0, 0),)


def test_a_save_of_1_0_that_was_played_with_lists_still_loads():
    save = json.loads(gridkit.dumps(Game((rules := maze(tuple, ()))([[0, 0]]))))
    del save["typed_options"]
    assert reloaded(rules, json.dumps(save)) == [[0, 0]]


class Quiet(Maze):
    def start(self, random):
        return Start(Board(1, 1, None))


class Offering(Quiet):
    def legal_moves(self, turn):
        return [type(self.it).__name__]


def test_an_option_that_cannot_come_back_never_changes_a_game_in_silence():
    for base in (Maze, Offering):
        with pytest.raises(OptionsError, match=r'"it" of it would not load as Size\(rows=4\)'):
            gridkit.dumps(Game(maze(Size, Size(3), base)(Size(4))))
    with pytest.warns(RuntimeWarning, match="would not load as"):
        gridkit.dumps(Game(maze(Any, None, Quiet)(Shade.DARK)))


@pytest.mark.filterwarnings("error")
def test_numpy_scalars_in_an_option_load_as_plain_numbers():
    numpy = pytest.importorskip("numpy")

    @attrs.frozen
    class Walled(Puppet):
        walls: object = None

    registry = registry_of(Walled, "walled")
    game = gridkit.Game(Walled(rows=numpy.int64(3), walls=((numpy.int8(1), 2),)))
    assert gridkit.loads(gridkit.dumps(game), registry=registry).rules == Walled(3, walls=((1, 2),))
