import json
import sys

import pytest

from gridkit import FormatError, OptionsError
from gridkit.settings import Settings


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.json"


def test_changes_are_held_in_memory_until_flush_or_close(tmp_path):
    with Settings(path := tmp_path / "new" / "a") as settings:
        settings.flush()
        settings.update(game="sudoku", name="Zoë \ud800", box=(2, 3))
        assert not path.exists()
        settings.flush()
        assert "Zoë" in path.read_text("utf-8")
        settings["box"].append(1)
        del settings["game"]
        assert len(Settings(path)) == 3
    assert dict(Settings(path)) == {"name": "Zoë \ud800", "box": [2, 3, 1]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unknown_keys_and_edits_made_meanwhile_survive(path, encoding):
    path.write_text('{\r\n"theirs": {"a": 1}, "size": 4, "on": 1}', encoding)
    with Settings(path) as settings:
        path.write_text('{"theirs": {"a": 1}, "size": 6, "new": true, "on": 1}', encoding)
        settings.update(game="clicker", on=True)
    assert (
        json.dumps(dict(Settings(path)))
        == '{"theirs": {"a": 1}, "size": 6, "new": true, "on": true, "game": "clicker"}'
    )


@pytest.mark.parametrize("damage", [b'{"a": 1,}', b"[]", b'{"a": "\xe9"}', b'{"a": 1, "a": 2}'])
def test_a_damaged_file_is_reported_and_never_overwritten(path, damage):
    path.write_text(" \n")
    settings = Settings(path)
    settings["game"] = "sudoku"
    path.write_bytes(damage)
    for use in (settings.close, lambda: Settings(path)):
        with pytest.raises(FormatError, match=r"settings\.json is damaged"):
            use()
    assert path.read_bytes() == damage
    path.write_text("{}")
    settings.close()
    assert Settings(path)["game"] == "sudoku"


@pytest.mark.parametrize(("key", "value"), [(1, 1), ("a", {1}), ("a", float("nan"))])
def test_what_json_cannot_hold_is_refused_at_once(path, key, value):
    with pytest.raises(OptionsError, match="must be"):
        Settings(path)[key] = value


@pytest.mark.skipif(sys.platform != "linux", reason="sets the folder as Linux does")
def test_the_default_file_is_in_the_users_configuration_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert Settings(app="mine").path == tmp_path / "mine" / "settings.json"
