"""The flags that say what to play and on which side, for the terminal and the window."""

import argparse
import json
from typing import Any

import gridkit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", help="leave it out to choose from a list")
    parser.add_argument("preset", nargs="?")
    parser.add_argument(
        "-o",
        "--option",
        type=_option,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option of the game; may be repeated",
    )
    parser.add_argument("--seed", type=int, help="for the deal and the computer")
    parser.add_argument("--load", metavar="FILE", help="carry on with a saved game")
    seats = parser.add_mutually_exclusive_group()
    seats.add_argument(
        "--side", action="append", help="a player whom a person plays; by default the first"
    )
    seats.add_argument("--no-computer", action="store_true", help="people play every side")


def parse(parser: argparse.ArgumentParser, argv: list[str] | None) -> argparse.Namespace:
    args = parser.parse_intermixed_args(argv)
    if args.load and (args.game or args.option):
        parser.error("a saved game has its own name and options")
    return args


def chosen_game(args: argparse.Namespace) -> gridkit.Game[Any, Any]:
    if args.load:
        return gridkit.load(args.load)
    info = gridkit.default_registry.load(args.game)
    options = {name: _value(text, info.options.get(name)) for name, text in args.option}
    return gridkit.Game(info.configure(args.preset, **options), seed=args.seed, name=info.name)


def chosen_sides(args: argparse.Namespace, game: gridkit.Game[Any, Any]) -> list[str]:
    """The players whom people play."""
    if args.no_computer:
        return list(game.players)
    by_name = {player.casefold(): player for player in game.players}
    sides = [by_name.get(side.casefold(), side) for side in args.side or game.players[:1]]
    for side in sides:
        game.view(side)  # It refuses a name that is no player's.
    return sides


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write it as NAME=VALUE, not {text!r}")
    return name, value


def _value(text: str, declared: gridkit.Option | None) -> Any:
    """`9` is a number and `hard` is text. A long run of digits is a puzzle, and so text too."""
    if (declared and isinstance(declared.default, str)) or (text.isdigit() and len(text) > 15):
        return text
    try:
        return json.loads(text)
    except ValueError:
        return text
