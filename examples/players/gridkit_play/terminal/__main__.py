"""Play any installed game in a terminal: `python -m examples.terminal connect-four`."""

import argparse
import contextlib
import json
import os
import sys
from typing import Any

import gridkit
from gridkit.agents import MonteCarloAgent

from .table import Table, printable, say


def option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write it as NAME=VALUE, not {text!r}")
    return name, value


def option_value(text: str, declared: gridkit.Option | None) -> Any:
    """`9` is a number and `hard` is text. A long run of digits is a puzzle, and so text too."""
    if (declared and isinstance(declared.default, str)) or (text.isdigit() and len(text) > 15):
        return text
    try:
        return json.loads(text)
    except ValueError:
        return text


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m examples.terminal", description="Play gridkit's games in a terminal."
    )
    parser.add_argument("game", nargs="?", help="leave it out to choose from a list")
    parser.add_argument("preset", nargs="?")
    parser.add_argument(
        "-o", "--option", type=option, action="append", default=[], metavar="NAME=VALUE"
    )
    parser.add_argument("--seed", type=int, help="for the deal and the computer")
    parser.add_argument("--load", metavar="FILE", help="carry on with a saved game")
    seats = parser.add_mutually_exclusive_group()
    seats.add_argument(
        "--side", action="append", help="a player whom a person plays; by default the first"
    )
    seats.add_argument("--no-computer", action="store_true", help="people play every side")
    parser.add_argument("--seconds", type=float, default=1.0, help="the computer's time for a move")
    parser.add_argument(
        "--color",
        action=argparse.BooleanOptionalAction,
        default=sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb",
    )
    parsed = parser.parse_args()
    if parsed.load and (parsed.game or parsed.option):
        parser.error("a saved game has its own name and options")
    return parsed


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


def chosen_game(args: argparse.Namespace) -> gridkit.Game[Any, Any]:
    if args.load:
        return gridkit.load(args.load)
    game, preset = (args.game, args.preset) if args.game else ask_for_game()
    info = gridkit.default_registry.load(game)
    options = {name: option_value(text, info.options.get(name)) for name, text in args.option}
    return gridkit.Game(info.configure(preset, **options), seed=args.seed, name=info.name)


def main() -> None:
    args = arguments()
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 - where it exists, it gives `input` editing and a history.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        game = chosen_game(args)
        by_name = {player.casefold(): player for player in game.players}
        sides = [by_name.get(side.casefold(), side) for side in args.side or game.players[:1]]
        computer = MonteCarloAgent(seconds=args.seconds, seed=args.seed)
        Table(game, game.players if args.no_computer else sides, computer, args.color).run()
    except (gridkit.GridkitError, OSError) as error:
        sys.exit(printable(f"gridkit: {error}"))
    except (EOFError, KeyboardInterrupt):
        print()


if __name__ == "__main__":
    main()
