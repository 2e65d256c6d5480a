"""Open the window: `gridkit-play --window`."""

import argparse
import sys
from pathlib import Path

import gridkit
from gridkit.scores import HighScores
from gridkit.settings import Settings

try:
    import tkinter as tk
except ImportError:
    sys.exit("This Python has no tkinter. On Debian or Ubuntu: apt install python3-tk")

from .. import choosing
from .app import App
from .menus import Menus
from .shelf import Sitting


def chosen_sitting(args: argparse.Namespace) -> Sitting:
    game = choosing.chosen_game(args)
    people = set(choosing.chosen_sides(args, game))
    if people == set(game.players):
        return Sitting(game)
    if len(people) > 1:
        raise gridkit.OptionsError("in the window, people play one side or all of them")
    return Sitting(game, people.pop())


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="gridkit-play --window", description="Play gridkit's games in a window."
    )
    choosing.add_arguments(parser)
    parser.add_argument(
        "--data", type=Path, help="a folder for settings, scores and unfinished games"
    )
    args = choosing.parse(parser, argv)
    data = args.data
    try:
        sitting = chosen_sitting(args) if args.game or args.load else None
        with (
            Settings(data and data / "settings.json") as settings,
            HighScores(data and data / "scores.sqlite") as scores,
        ):
            app = App(settings, scores)
            Menus(app)
            app.launch() if sitting is None else app.sit(sitting)
            app.mainloop()
    except (gridkit.GridkitError, ImportError, OSError, tk.TclError) as error:
        sys.exit(f"gridkit: {error}")


if __name__ == "__main__":
    main()
