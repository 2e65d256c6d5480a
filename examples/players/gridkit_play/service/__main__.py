"""Run the service: `python -m gridkit_play.service`."""

import argparse
import contextlib
import ipaddress
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs

import gridkit

from .api import create_app
from .limits import Limits, within_file_limit
from .server import Server


def network(text: str) -> str:
    return str(ipaddress.ip_network(text))


def flags() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Serve gridkit's games and high scores.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    data = platformdirs.user_data_path("gridkit-service", appauthor=False)
    parser.add_argument("--data", type=Path, default=data, help="the folder for games and scores")
    parser.add_argument(
        "--rate", type=float, default=Limits().rate, help="requests a second from one address"
    )
    parser.add_argument(
        "--streams",
        type=int,
        default=Limits().streams_per_address,
        help="open pages from one address",
    )
    parser.add_argument(
        "--proxy",
        type=network,
        action="append",
        default=[],
        metavar="ADDRESS",
        help="believe X-Forwarded-For from this address or network; may be repeated",
    )
    return parser


def serve(arguments: argparse.Namespace) -> None:
    """Serve until interrupted.

    The address `/?game=NAME` deals that game and opens it. It may add `preset`, `difficulty`,
    `variant`, `side` and `opponent`, which is `computer` (the default), `link` or `here`.
    """
    wanted = Limits(rate=arguments.rate, streams_per_address=arguments.streams)
    try:
        limits = within_file_limit(wanted)
        app = create_app(arguments.data, limits, compiles=True)
    except (gridkit.GridkitError, OSError) as error:
        sys.exit(f"gridkit: {error}")
    if limits != wanted:
        room = f"room for {limits.streams} open pages; raise it with `ulimit -n`"
        print(f"gridkit: the limit on open files leaves {room}", file=sys.stderr)
    with contextlib.suppress(KeyboardInterrupt):
        Server(app, arguments.proxy, host=arguments.host, port=arguments.port).run()


def main(argv: Sequence[str] | None = None) -> None:
    """Serve with these flags, or else the command line's."""
    serve(flags().parse_args(argv))


if __name__ == "__main__":
    main()
