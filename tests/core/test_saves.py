import errno
import json
import os
import shutil

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkit
import gridkit_sudoku as sudoku
from gridkit import FormatError, GridkitError, PluginError, Registry, UnknownGameError
from gridkit.scores import HighScores
from gridkit.settings import Settings
from gridkit_connect_four import ConnectFour
from tests.helpers import ALL_GAMES, FIXTURES, FakeClock, play_on, played, run_python, standing

SAVE = json.loads(gridkit.dumps(played("connect-four", "4 4 5")))


def altered(**fields):
    return json.dumps(SAVE | fields)


def test_swapped_arguments_are_refused_and_write_nothing(tmp_path):
    with pytest.raises(gridkit.OptionsError, match="only a Game can be saved"):
        gridkit.save(tmp_path / "game.json", gridkit.create("connect-four"))
    assert list(tmp_path.iterdir()) == []


def test_a_save_restores_history_redo_time_help_and_identity(tmp_path):
    game = played("clicker", "r1c1", seed=5, size=6, clock=(clock := FakeClock()))
    play_on(game, 3)
    end = standing(game)
    game.undo()
    game.undo()
    clock.now += 7
    gridkit.save(game, tmp_path / "a")
    loaded = gridkit.load(tmp_path / "a", clock=(later := FakeClock(0)))
    assert gridkit.dumps(loaded) == gridkit.dumps(game)
    assert (loaded.id, loaded.seed, loaded.assisted, loaded.history) == (
        game.id,
        5,
        True,
        game.history,
    )
    later.now += 1
    loaded.redo()
    loaded.redo()
    assert (standing(loaded), loaded.elapsed) == (end, 8)


def test_a_paused_or_finished_game_loads_with_its_clock_stopped():
    paused, clock = played("connect-four", "1"), FakeClock()
    paused.pause()
    for game in (paused, played("connect-four", "1", connect=1)):
        loaded = gridkit.loads(gridkit.dumps(game), clock=clock)
        clock.now += 5
        assert (loaded.elapsed, loaded.assisted) == (game.elapsed, False)


def test_all_eight_games_go_through_another_process_and_play_on_identically(tmp_path, pytestconfig):
    games = {name: play_on(gridkit.create(name, seed=2), 4) for name in ALL_GAMES}
    for name, game in games.items():
        gridkit.save(game, tmp_path / name)
    code = """if True:
        import sys, gridkit
        from tests.helpers import play_on
        for path in sys.argv[1:]:
            gridkit.save(play_on(gridkit.load(path), 30), path)"""
    run_python(code, *tmp_path.iterdir(), cwd=pytestconfig.rootpath)
    for name, game in games.items():
        assert standing(gridkit.load(tmp_path / name)) == standing(play_on(game, 30))


def test_a_sudoku_save_holds_its_puzzle_and_marks_and_opens_nothing_that_it_names(
    tmp_path, monkeypatch
):
    sudoku.write(sudoku.parse("1.....2..3.....4"), bank := tmp_path / "bank")
    game = played("sudoku", "r1c2~4 r1c3~2 r1c3=4", provider=bank, size=4)
    save = json.loads(gridkit.dumps(game))
    assert str(tmp_path) not in json.dumps(save)
    monkeypatch.setattr(sudoku.providers, "load", lambda name: pytest.fail("a provider was used"))
    loaded = gridkit.loads(json.dumps(save))
    loaded.play("r1c3=.")
    assert (loaded.board[0, 1].marks, loaded.board[0, 2].marks) == ({4}, {2})
    save["options"] |= {"puzzle": None, "provider": f"file:{bank}"}
    with pytest.raises(FormatError, match="no puzzle"):
        gridkit.loads(json.dumps(save))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_save_resaved_by_an_editor_loads(encoding, tmp_path):
    text = json.dumps(SAVE | {"note": "mine", "elapsed": 3}, indent="\t", sort_keys=True)
    (tmp_path / "a").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert gridkit.load(tmp_path / "a").history == gridkit.loads("\ufeff" + text).history != ()


BAD = [
    ("", FormatError, "not valid JSON"),
    (altered()[:-9], FormatError, "damaged"),
    (b"\x80\x04pickle", FormatError, "not valid JSON"),
    (None, FormatError, "text or bytes"),
    ("[]", FormatError, "not a JSON object"),
    ("{}", FormatError, "not a gridkit save"),
    ('{"format": "gridkit-save", "version": 1}', FormatError, 'lacks "game"'),
    (altered()[:-1] + ', "seed": 1}', FormatError, '"seed" comes twice'),
    (altered(version=2), FormatError, "newer format version 2"),
    (altered(version="1"), FormatError, "its format version is"),
    (altered(game="chess"), UnknownGameError, 'plugin that is not installed: no game "chess"'),
    (
        altered(rules_version=2),
        FormatError,
        "newer than the installed version 1; upgrade gridkit-games",
    ),
    (altered(rules_version=0), FormatError, "rules of connect-four have changed"),
    (altered(moves=["4", "9"]), FormatError, 'move 2, "9", is illegal: there is no column 9'),
    (altered(redo=["x"]), FormatError, 'redo move 1, "x", is illegal'),
    (altered(moves=["4"]), FormatError, "do not reach the position that was saved"),
    (altered(moves=[4]), FormatError, '"moves" cannot be'),
    (altered(elapsed=-1), FormatError, '"elapsed" cannot be'),
    (altered(elapsed=float("nan")), FormatError, "not a finite number"),
    (altered(id=""), FormatError, '"id" cannot be'),
    (altered(seed=-1), FormatError, "seed must be"),
    (altered(options={"cols": 10**9}), FormatError, "cols must be"),
    (altered(options={"preset": "small"}), FormatError, 'no connect-four option "preset"'),
    (
        altered(note=json.loads("[" * 32 + "]" * 32)),
        FormatError,
        "nested deeper than the limit of 32",
    ),
    ("[" * 100_000, FormatError, "nested deeper"),
]


@pytest.mark.parametrize(("text", "error", "message"), BAD, ids=range(len(BAD)))
def test_each_fault_has_its_own_error(text, error, message):
    with pytest.raises(error, match=message):
        gridkit.loads(text)


def test_a_file_past_the_size_limit_is_refused_and_never_written(tmp_path, monkeypatch):
    with (tmp_path / "a").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(FormatError, match="limit of 32 MB"):
        gridkit.load(tmp_path / "a")
    monkeypatch.setattr("gridkit._saving.json_text.MAX_BYTES", 100)
    with pytest.raises(FormatError, match="larger than"):
        gridkit.dumps(gridkit.create("clicker"))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 12)
    | st.integers()
    | st.floats()
    | st.text(max_size=9),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=400)
@given(st.sampled_from(ALL_GAMES), st.data())
def test_fuzzed_saves_either_load_or_raise_gridkit_error(name, data):
    save = json.loads(text := (FIXTURES / "v1" / f"{name}.json").read_bytes())
    if part := data.draw(st.sampled_from([save, save["options"], save["moves"], None])):
        part[
            data.draw(st.sampled_from(range(len(part)) if isinstance(part, list) else list(part)))
        ] = data.draw(JSON)
        text = json.dumps(save)
    else:
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(st.binary(max_size=2)) + text[at + 1 :]
    try:
        game = gridkit.loads(text)
    except GridkitError:
        return
    assert gridkit.loads(gridkit.dumps(game)).board == game.board


@attrs.frozen
class Mirrored(ConnectFour):
    """Version 2 counts columns from the right. It translates version 1."""

    version = 2

    @classmethod
    def migrate(cls, version, options, moves):
        return cls(**options), [str(8 - int(move)) for move in moves]


class Keeper(Mirrored):
    @classmethod
    def migrate(cls, version, options, moves):
        return ConnectFour(**options), moves


@pytest.mark.parametrize(
    ("rules", "moves", "version"), [(Mirrored, "4431", 2), (Keeper, "4457", 1)]
)
def test_changed_rules_can_migrate_or_keep_their_older_version(rules, moves, version):
    (registry := Registry()).register(rules, "connect-four")
    game = gridkit.loads(altered(redo=["7"]), registry=registry)
    text = gridkit.dumps(game)
    assert json.loads(text)["rules_version"] == version
    game = gridkit.loads(text, registry=registry)
    game.redo()
    assert "".join(map(str, game.history)) == moves
    with pytest.raises(PluginError, match="failed to migrate"):
        gridkit.loads(altered(options={"no": 1}), registry=registry)


def test_a_full_disk_leaves_the_previous_save_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    gridkit.save(played("connect-four", "1"), path := tmp_path / "a")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        gridkit.save(played("connect-four", "1 2"), path)
    assert (len(gridkit.load(path).history), list(tmp_path.iterdir())) == (1, [path])


def test_saving_follows_a_link_keeps_permissions_and_names_a_missing_folder(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    gridkit.save(game := gridkit.create("clicker"), link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, gridkit.load(real).id) == (
        True,
        0o600,
        game.id,
    )
    with pytest.raises(FileNotFoundError, match="none/save"):
        gridkit.save(game, tmp_path / "none" / "save")


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("v*")), ids=lambda folder: folder.name)
def test_what_any_release_stored_still_opens(folder, tmp_path):
    """Never edit these files. A new format version gets a new folder."""
    folder = shutil.copytree(folder, tmp_path / "copy")
    with HighScores(folder / "scores.sqlite") as scores:
        ranked = {table.game: scores.top(table)[0] for table in scores.tables()}
        assert len(ranked) >= 7
        for name in ALL_GAMES:
            game = gridkit.load(folder / f"{name}.json", clock=FakeClock())
            assert (game.name, game.elapsed, game.can_redo) == (name, 12.5, True)
            if score := ranked.get(name):
                replay = scores.replay(score)
                assert (score.name, score.game_id, replay.is_over) == (f"Zoë {name}", game.id, True)
    assert Settings(folder / "settings.json")["preset"] == "monster"


@pytest.mark.parametrize(
    ("name", "damage"),
    [("nonogram", {"seed": 11}), ("connect-four", {"options": {"connect": 5}})],
)
def test_a_damaged_seed_or_option_is_refused_though_the_position_is_the_same(name, damage):
    save = json.loads(gridkit.dumps(gridkit.create(name, seed=10))) | damage
    with pytest.raises(FormatError, match="no longer match"):
        gridkit.loads(json.dumps(save))
    del save["checksum"]
    assert gridkit.loads(json.dumps(save)).seed == save["seed"]


def test_the_checksum_survives_a_tool_that_rewrites_json():
    text = gridkit.dumps(gridkit.create("go", komi=7.0))
    rewritten = json.dumps(json.loads(text.replace("7.0", "7")), sort_keys=True, indent=1)
    assert gridkit.loads("\ufeff" + rewritten).options["komi"] == 7


def test_saving_under_the_name_of_another_format_warns(tmp_path):
    with pytest.warns(UserWarning, match=r"not the \.SGF format"):
        gridkit.save(gridkit.create("go"), tmp_path / "x.SGF")
    assert gridkit.load(tmp_path / "x.SGF").name == "go"
