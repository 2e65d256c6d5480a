"""The command `gridkit-play`: the terminal, or with a flag the window or the service."""

import argparse
import sys
from urllib.parse import urlencode

import gridkit


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="gridkit-play", add_help=False, allow_abbrev=False)
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument("--window", action="store_true")
    ways.add_argument("--serve", action="store_true")
    way, rest = parser.parse_known_args(argv)
    # Each is imported only if it is chosen, as a server may have no Tk.
    if way.serve:
        _serve(rest)
    elif way.window:
        from .desktop.__main__ import main as open_window

        open_window(rest)
    else:
        from .terminal.__main__ import main as play_in_terminal

        play_in_terminal(rest)


def _serve(argv: list[str]) -> None:
    """The service offers every game. The address that is printed opens the one named."""
    from .service.__main__ import flags, serve

    parser = flags()
    parser.prog = "gridkit-play --serve"
    parser.add_argument("game", nargs="?", help="the game that the printed address opens")
    parser.add_argument("preset", nargs="?")
    args = parser.parse_intermixed_args(argv)
    try:
        if args.game:
            gridkit.default_registry.load(args.game).configure(args.preset)
    except gridkit.GridkitError as error:
        sys.exit(f"gridkit: {error}")
    query = urlencode({key: it for key in ("game", "preset") if (it := getattr(args, key))})
    host = f"[{args.host}]" if ":" in args.host else args.host
    print(f"Open http://{host}:{args.port}/{'?' * bool(query)}{query}", flush=True)
    serve(args)


if __name__ == "__main__":
    main()
