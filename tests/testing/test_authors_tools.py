"""What the kit gives an author: a report, starts, kept failures, progress and playthroughs."""

import json
import shutil
import subprocess
import sys
import warnings
import zipapp
from pathlib import Path

import attrs
import pytest

import gridkit
from gridkit import Board, FormatError, Game, OptionsError, Outcome, Registry, Step
from gridkit.testing import check_game, check_playthrough, perft
from tests.helpers import FIXTURES
from tests.testing.broken import Sound, Take

pytestmark = pytest.mark.usefixtures("light_effort")
CHEAP = ["moves-are-distinct", "unlisted-moves-are-refused"]
DIAGONAL = ["r1c1", "r2c2", "r3c3", "r4c4", "r5c5", "r6c6"]
SIX = {"size": 6}


class Needle(Sound):
    """It allows a taken cell, but only once the diagonal is full and nothing else is."""

    def why_illegal(self, turn, move):
        taken = [at for at, cell in turn.board.items() if cell]
        if len(taken) == 6 and all(row == col for row, col in taken):
            return None if move in map(Take, turn.board) else "no"
        return super().why_illegal(turn, move)


def on_the_diagonal():
    game = Game(Needle(6), seed=1)
    for move in DIAGONAL:
        game.play(move)
    return game


def test_the_report_names_what_never_ran_and_the_run_repeats():
    code = Needle.why_illegal.__code__
    report = check_game(Needle, options=SIX, laws=CHEAP)
    assert report == check_game(Needle, options=SIX, laws=CHEAP)
    assert [
        (line - code.co_firstlineno, what)
        for file, line, what in report.unreached
        if file == __file__
    ] == [
        (2, "`all((row == col for row, col in taken))` was never true"),
        (
            3,
            '`return None if move in map(Take, turn.board) else "no"` never ran',
        ),
    ]
    assert report.lines[0] == report.lines[1] - 1
    assert f"test_authors_tools.py:{code.co_firstlineno + 3}: `return None" in str(report)
    assert Needle.why_illegal.__code__ is code


@pytest.mark.parametrize(
    "start",
    [
        DIAGONAL,
        DIAGONAL[:5],
        on_the_diagonal(),
        on_the_diagonal().board.snapshot(),
        Game(Needle(6), board=on_the_diagonal().board.snapshot()),
    ],
    ids=["moves", "one move before", "game", "board", "game from a board"],
)
def test_an_author_can_supply_positions(start):
    registry = Registry()
    registry.register(Needle)
    with pytest.raises(AssertionError, match="unlisted-moves-are-refused") as caught:
        check_game("needle", options=SIX, laws=CHEAP, starts=[start], registry=registry)
    exec(str(caught.value).split("To see it:")[1], names := {"starts": [start]})
    assert names["game"].can_play(Take(gridkit.Position(0, 0)))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"starts": [["r1c1", "r1c1"]]}, r"move 2 of starts\[0\] is refused"),
        ({"starts": ["r1c1"]}, "must be a game, a board or a list of moves"),
        ({"starts": Board(3, 3, None)}, "starts must be a list"),
        ({"starts": [gridkit.create("clicker")]}, "is a game of clicker"),
        ({"progress": "yes"}, "progress must be"),
    ],
)
def test_a_wrong_argument_is_refused(arguments, complaint):
    with pytest.raises(OptionsError, match=complaint):
        check_game(Sound, **arguments)


def test_a_kept_failure_is_replayed_until_it_is_fixed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = {"options": SIX, "laws": CHEAP}
    with pytest.raises(AssertionError):
        check_game(Needle, starts=[DIAGONAL], **arguments)
    assert not list(tmp_path.iterdir())
    with pytest.raises(AssertionError):
        check_game(Needle, starts=[DIAGONAL], failures="kept", **arguments)
    check_game(Needle, options=SIX, laws=CHEAP[:1], failures="kept")
    with pytest.raises(AssertionError, match="can_play accepts"):
        check_game(Needle, failures="kept", seed=5, **arguments)
    assert len(json.loads(Path("kept/needle.json").read_text())) == 1
    monkeypatch.delattr(Needle, "why_illegal")
    check_game(Needle, failures="kept", **arguments)
    assert not list(Path("kept").iterdir())


def test_a_failure_kept_by_release_1_1_is_replayed(tmp_path):
    shutil.copy(FIXTURES / "kit-1.1/needle.json", tmp_path)
    with pytest.raises(AssertionError, match="can_play accepts"):
        check_game(Needle, options=SIX, laws=CHEAP, failures=tmp_path, seed=5)


def helper_of_the_base(turn):
    return turn.player


class Base(Sound):
    def cell(self, turn):
        return helper_of_the_base(turn)

    def ending(self, turn, move):
        return super().ending(turn, move)


class Derived(Base):
    def cell(self, turn):
        return turn.player if isinstance(self, Base) else self.cell(turn)

    def ending(self, turn, move):
        return Base.ending(self, turn, move)


def test_an_overridden_method_counts_only_if_it_is_still_called():
    base, derived = (check_game(rules, laws=CHEAP) for rules in (Base, Derived))
    assert base.lines[0] == base.lines[1] == derived.lines[0] == derived.lines[1]
    assert [what for _, _, what in derived.unreached] == [
        "`isinstance(self, Base)` was never false"
    ]


@pytest.mark.parametrize("text", ["", "{}", '[{"law": 3}]', "[" * 100_000], ids=len)
def test_a_damaged_file_of_failures_is_a_warning(tmp_path, text):
    (tmp_path / "sound.json").write_text(text)
    with pytest.warns(UserWarning, match="sound.json is not replayed"):
        check_game(Sound, laws=["every-preset-starts"], failures=tmp_path)


def test_progress_is_shown_only_when_asked_for(capsys):
    parts = []
    check_game(Sound, laws=CHEAP, progress=parts.append)
    assert (parts == sorted(parts), len(parts) > 10, parts[-1]) == (True, True, 1)
    assert capsys.readouterr() == ("", "")
    check_game(Sound, laws=CHEAP, progress=True)
    assert capsys.readouterr().err.endswith("checking sound: 100%\n")


def test_slow_rules_get_fewer_positions():
    class Slow(Sound):
        def legal_moves(self, turn):
            for _ in range(20_000):
                pass
            return super().legal_moves(turn)

    slow, quick = (check_game(rules, laws=CHEAP).positions for rules in (Slow, Sound))
    assert 10 < slow < quick / 3


@pytest.mark.parametrize(
    ("name", "value"), [("executable", ""), ("executable", "/no/python"), ("frozen", True)]
)
def test_a_process_that_cannot_start_is_no_fault_of_the_game(monkeypatch, name, value):
    monkeypatch.setattr(sys, name, value, raising=False)
    with pytest.warns(UserWarning, match='"same-in-another-process" is not checked'):
        check_game(Sound, laws=["same-in-another-process"])


@pytest.mark.slow
def test_the_other_process_runs_from_a_zipapp(tmp_path):
    app = tmp_path / "app"
    package = Path(gridkit.__file__).parent
    for source in package.rglob("*.py"):
        target = app / source.relative_to(package.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
    (app / "games.py").write_bytes(Path(__file__).with_name("broken.py").read_bytes())
    (app / "__main__.py").write_text(
        "import games, gridkit.testing as kit\n"
        "assert '.pyz' in kit.__file__\n"
        "print(kit.check_game(games.Sound, laws=['same-in-another-process']).checks)"
    )
    zipapp.create_archive(app, tmp_path / "app.pyz")
    done = subprocess.run([sys.executable, tmp_path / "app.pyz"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("{'same-in-another-process': 1}\n", "")


@attrs.frozen
class Disc:
    owner: str


class First(Sound):
    name = "noughts"

    def apply(self, turn, move):
        step = super().apply(turn, move)
        return Step(
            {move.position: self.disc(turn.player)}, player=step.player, outcome=step.outcome
        )

    def disc(self, owner):
        return Disc(owner)


@pytest.fixture
def record(tmp_path):
    with pytest.warns(UserWarning, match="recorded version 1 of noughts"):
        check_playthrough(First, tmp_path / "noughts.jsonl")
    return tmp_path / "noughts.jsonl"


def release(**members):
    return type("Next", (First,), {"name": "noughts", **members})


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"ending": lambda *_: Outcome.draw("at once")}, "the outcome differs"),
        ({"legal_moves": lambda self, turn: Sound.legal_moves(self, turn)[:8]}, "the legal moves"),
        ({"disc": lambda *_: 1 // 0}, "ZeroDivisionError"),
    ],
)
def test_a_playthrough_fails_on_a_change_until_the_version_is_raised(record, members, complaint):
    before = record.read_text()
    with pytest.raises(AssertionError, match=f"version is still 1: .*{complaint}"):
        check_playthrough(release(**members), record)
    assert record.read_text() == before


def test_a_playthrough_allows_what_keeps_saves_and_follows_the_version(record):
    wider = attrs.make_class("Wider", ["owner", "age"], frozen=True)
    with warnings.catch_warnings(action="error"):
        check_playthrough(release(disc=lambda self, owner: wider(owner, 0)), record)
    with pytest.warns(UserWarning, match="recorded version 2"):
        check_playthrough(release(version=2), record)
    with pytest.raises(AssertionError, match="is of version 2"):
        check_playthrough(First, record)


@pytest.mark.parametrize("lines", [slice(0), slice(1), slice(1, None)])
def test_a_file_that_is_no_playthrough_is_refused_and_kept(record, lines):
    record.write_text(text := "".join(record.read_text().splitlines(keepends=True)[lines]))
    with pytest.raises(FormatError, match="is not a playthrough of noughts"):
        check_playthrough(First, record)
    assert record.read_text() == text


@pytest.mark.slow
def test_perft_counts_no_game_that_has_ended():
    assert perft(Game(Sound()), 6) == 54720
    with pytest.raises(OptionsError, match="perft needs a game"):
        perft("connect-four", 1)
