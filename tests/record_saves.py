"""`python -m tests.record_saves 1.1` keeps a save of each game and variant as a fixture.

A game without secrets also gets the text of its position, and a resigned game that began there. It
adds to tests/fixtures/saves-VERSION, and never changes a file that is there.
"""

import contextlib
import sys

import gridkit
from gridkit import SimultaneousRules as Simultaneous
from tests.helpers import FIXTURES, FakeClock, play_on
from tests.surface.facts import our_games


def variants(info):
    """The default options, and up to four other choices of each option, by file name."""
    yield info.name, {}
    for name, option in info.options.items():
        choices = (False, True) if isinstance(option.default, bool) else option.choices or ()
        for choice in choices[:4]:
            with contextlib.suppress(gridkit.OptionsError):
                if choice != option.default and info.configure(**{name: choice}):
                    yield f"{info.name}.{name}-{str(choice).lower()}", {name: choice}


def record(folder, infos):
    """Each save is part of the way through its game, with a move to redo."""
    folder.mkdir(exist_ok=True)
    for info in infos:
        for stem, options in variants(info):
            if not (path := folder / f"{stem}.json").exists():
                game = gridkit.create(info.name, seed=1, clock=(clock := FakeClock()), **options)
                clock.now += 12.5
                play_on(game, 40).undo()
                gridkit.save(game, path)
                print(path)
                if stem == info.name and not game.rules.has_secrets:
                    record_position(game, folder)


def record_position(game, folder):
    """A save that begins at the position, and has its resignation still to redo."""
    while 0 < len(game.waiting_for) < len(game.players) and isinstance(game.rules, Simultaneous):
        game.undo()
    text = gridkit.dumps_position(game)
    (folder / f"{game.name}.position.txt").write_text(text + "\n")
    game = gridkit.loads_position(text, clock=(clock := FakeClock()))
    clock.now += 12.5
    game.view(game.waiting_for[-1]).play(game.view(game.waiting_for[-1]).legal_moves()[0])
    if not game.is_over:
        game.resign(game.players[0])
    game.undo()
    gridkit.save(game, folder / f"{game.name}.set-up.json")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    record(FIXTURES / f"saves-{sys.argv[1]}", our_games().values())
