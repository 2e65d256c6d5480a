"""Play any installed game in a terminal: `gridkit-play connect-four`."""

import argparse
import contextlib
import os
import sys

import gridkit
from gridkit.agents import MonteCarloAgent

from .. import choosing, warming
from .table import Table, printable, say

LEAST_SECONDS_TO_WARM_UP = 0.2


def arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gridkit-play",
        description="Play gridkit's games in a terminal.",
        epilog="--window opens a window instead, and --serve serves a web page."
        " Add --help to either for its flags.",
    )
    choosing.add_arguments(parser)
    parser.add_argument("--seconds", type=float, default=1.0, help="the computer's time for a move")
    parser.add_argument(
        "--color",
        action=argparse.BooleanOptionalAction,
        default=sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb",
    )
    return choosing.parse(parser, argv)


def ask_for_game() -> tuple[str, str | None]:
    """A game's name, and perhaps one of its presets."""
    for name, info in gridkit.games().items():
        print(f"  {name:16} {', '.join(info.presets)}".rstrip())
    while True:
        name, _, preset = input("Which game? ").strip().lower().partition(" ")
        try:
            gridkit.default_registry.load(name).configure(preset.strip() or None)
        except gridkit.GridkitError as error:
            say(str(error))
        else:
            return name, preset.strip() or None


def main(argv: list[str] | None = None) -> None:
    args = arguments(argv)
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 - where it exists, it gives `input` editing and a history.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        if not (args.game or args.load):
            args.game, args.preset = ask_for_game()
        game = choosing.chosen_game(args)
        people = choosing.chosen_sides(args, game)
        computer = MonteCarloAgent(seconds=args.seconds, seed=args.seed)
        if set(game.players) - set(people) and args.seconds >= LEAST_SECONDS_TO_WARM_UP:
            warming.warm_up_soon(game)
        Table(game, people, computer, args.color).run()
    except (gridkit.GridkitError, ImportError, OSError) as error:
        sys.exit(printable(f"gridkit: {error}"))
    except (EOFError, KeyboardInterrupt):
        print()


if __name__ == "__main__":
    main()
