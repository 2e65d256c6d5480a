import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

import gridkit
from gridkit import OptionsError, PluginError, Registry, UnknownGameError
from gridkit._registry.registry import game_info
from tests.core.toys import Puppet
from tests.helpers import BUNDLED, run_python

HOOK = "import gridkit\n@gridkit.hookimpl\ndef gridkit_game():\n    "
GOOD = HOOK + "from tests.core.toys import Puppet; return Puppet"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lay a distribution out as pip does, in a folder of its own on the path."""
    modules = []

    def install(distribution, game, source):
        module, site = f"plug{len(modules)}", tmp_path / f"site{len(modules)}"
        info = site / f"{distribution.replace('-', '_')}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n"
        )
        (info / "entry_points.txt").write_text(f"[gridkit]\n{game} = {module}\n")
        (site / f"{module}.py").write_text(source)
        monkeypatch.syspath_prepend(site)
        modules.append(module)
        return info

    yield install
    for module in modules:
        sys.modules.pop(module, None)


def test_the_bundled_games_are_found_through_entry_points():
    games = gridkit.games()
    assert {games[name].distribution for name in BUNDLED} == {"gridkit-games"}
    assert games["connect-four"].title == "Connect Four"
    assert games["connect-four"].presets["small"] == {"cols": 8, "rows": 5}


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda: gridkit.create("conect-four"),
            UnknownGameError,
            'no game "conect-four"; did you mean "connect-four"',
        ),
        (lambda: gridkit.create("SUDOKU"), UnknownGameError, 'did you mean "sudoku"'),
        (lambda: gridkit.create(["x"]), UnknownGameError, 'choose from .*"clicker"'),
        (lambda: gridkit.create("x", registry=Registry()), UnknownGameError, "there are none"),
        (
            lambda: gridkit.create("sudoku", "monstr"),
            OptionsError,
            'preset "monstr"; did you mean "monster"',
        ),
        (lambda: gridkit.create("sudoku", [9]), OptionsError, "no sudoku preset"),
        (
            lambda: gridkit.create("clicker", sise=3),
            OptionsError,
            'option "sise"; did you mean "size"',
        ),
        (lambda: gridkit.create("clicker", size=10**9), OptionsError, "from 1 to 1000"),
        (lambda: gridkit.create("x" * 999), UnknownGameError, r'^no game "x{56}\.\.\.;'),
    ],
)
def test_wrong_names_get_a_suggestion(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_options_go_on_top_of_a_preset_and_do_not_stick():
    assert gridkit.create("connect-four", "small", rows=9).options == {
        "cols": 8,
        "rows": 9,
        "connect": 4,
    }
    assert gridkit.create("connect-four", "small").board.rows == 5
    assert gridkit.create("connect-four").rules is gridkit.create("connect-four").rules


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        (HOOK + "raise KeyError('boom')", "KeyError: 'boom'"),
        (
            GOOD.replace("gridkit_game", "gridkit_gmae"),
            r"no function gridkit_game .*\(it has gridkit_gmae\)",
        ),
        (GOOD.replace("@gridkit.hookimpl\n", ""), "marked with @hookimpl"),
        (GOOD.replace("game()", "game(nmae)"), "nmae"),
        (HOOK + "return 42", "42 is no game"),
        (HOOK + "pass", "None is no game"),
        (HOOK + "return gridkit.Rules", "lacks apply, legal_moves, start"),
    ],
)
def test_a_broken_plugin_takes_no_other_down(install, source, cause):
    install("bad-dist", "bad", source)
    install("good-dist", "good", GOOD)
    registry = Registry(discover=True)
    assert {"good", *BUNDLED} <= set(gridkit.games(registry=registry))
    assert "bad" not in gridkit.games(registry=registry)
    assert list(registry.problems()) == ["bad"]
    with pytest.raises(PluginError, match=f'(?s)"bad" from the distribution bad-dist.*{cause}'):
        gridkit.create("bad", registry=registry)
    assert gridkit.create("good", registry=registry).name == "good"


def test_unreadable_metadata_hides_no_other_game(install):
    (install("bad-dist", "bad", GOOD) / "entry_points.txt").write_text(
        "[gridkit]\nno equals sign\n"
    )
    assert gridkit.create("clicker", registry=Registry(discover=True)).name == "clicker"


def test_a_plugin_is_imported_only_when_asked_for(install):
    install("one", "one", GOOD)
    install("two", "two", GOOD)
    registry = Registry(discover=True)
    assert {"one", "two"} <= set(registry.names())
    gridkit.create("two", registry=registry)
    assert ("plug0" in sys.modules, "plug1" in sys.modules) == (False, True)


def test_loading_a_plugin_leaves_its_lazy_names_unloaded():
    code = """if True:
        import sys, gridkit, gridkit_sudoku as sudoku
        gridkit.create("sudoku")
        print("gridkit_sudoku._techniques" in sys.modules, end=" ")
        print("hint" in dir(sudoku), hasattr(sudoku, "hin"))"""
    assert run_python(code) == "False True False"


def test_two_claims_on_a_name_are_reported_and_the_user_chooses(install):
    install("zeta-games", "twin", GOOD)
    install("alpha-games", "twin", GOOD)
    registry = Registry(discover=True)
    with pytest.raises(PluginError, match="claimed by alpha-games and zeta-games"):
        gridkit.create("twin", registry=registry)
    assert list(registry.problems()) == ["twin"]
    for spelling, distribution in [("Zeta_Games", "zeta-games"), ("alpha-games", "alpha-games")]:
        registry.choose("twin", spelling)
        assert gridkit.games(registry=registry)["twin"].distribution == distribution
    with pytest.raises(PluginError, match='did you mean "zeta-games"'):
        registry.choose("twin", "zeta-gams")


def test_one_distribution_twice_on_the_path_is_no_clash(install):
    install("same", "same", "raise KeyError")
    install("same", "same", GOOD)
    assert Registry(discover=True).problems() == {}


def test_discovery_is_cached_until_refreshed(install):
    registry = Registry(discover=True)
    registry.names()
    install("late", "late", GOOD)
    assert "late" not in registry.names()
    registry.refresh()
    assert "late" in registry.names()


def test_threads_share_one_load(install):
    install(
        "slow",
        "slow",
        GOOD.replace("from", "calls.append(__import__('time').sleep(0.05)); from") + "\ncalls = []",
    )
    registry, barrier = Registry(discover=True), threading.Barrier(8)

    def load(_):
        barrier.wait()
        return registry.load("slow")

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(load, range(8)))) == 1
    assert len(sys.modules["plug0"].calls) == 1


def test_a_program_registers_a_game_in_an_isolated_registry():
    registry = Registry()
    registry.register(Puppet)
    assert list(gridkit.games(registry=registry)) == ["puppet"]
    assert gridkit.create("puppet", registry=registry, rows=4).board.rows == 4
    assert "puppet" not in gridkit.games()
    with pytest.raises(PluginError, match="give the game 42 a name"):
        registry.register(42)


def test_a_name_in_use_is_replaced_only_on_request():
    registry = Registry(discover=True)
    registry.load("clicker")
    with pytest.raises(PluginError, match="replace=True"):
        registry.register(Puppet, "clicker")
    registry.register(Puppet, "clicker", replace=True)
    assert gridkit.create("clicker", registry=registry).rules == Puppet()


@pytest.mark.parametrize("name", ["seed", "preset", "clock", "registry", "name", "players"])
def test_an_option_cannot_take_a_name_that_gridkit_uses(name):
    rules = attrs.make_class("Clash", {name: attrs.field(default=1)}, bases=(Puppet,), frozen=True)
    with pytest.raises(PluginError, match=f'cannot be called "{name}"'):
        Registry().register(rules, "clash")


def test_every_option_needs_a_default():
    @attrs.frozen(kw_only=True)
    class Needy(Puppet):
        depth: int

    with pytest.raises(PluginError, match=r"no options: .*depth"):
        Registry().register(Needy)


def test_a_game_may_be_given_as_a_name_a_rules_class_or_a_rules_object():
    by_name = game_info("connect-four")
    by_class = game_info(by_name.rules_class)
    wide = by_name.configure(cols=9)
    by_object = game_info(wide)
    assert by_name.name == by_class.name == by_object.name == "connect-four"
    assert by_class.configure("small") == by_name.configure("small")
    assert by_object.configure() is wide
    assert by_object.options["cols"].default == 9
    assert by_object.configure(rows=4).options == {"cols": 9, "rows": 4, "connect": 4}
    with pytest.raises(gridkit.UnknownGameError, match=r"pass its \.rules"):
        game_info(gridkit.create("connect-four"))
