"""Run the service: `python -m examples.service`."""

import argparse
import sys
from pathlib import Path

import platformdirs
import uvicorn

import gridkit

from .api import create_app
from .limits import Limits


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve gridkit's games and high scores.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    data = platformdirs.user_data_path("gridkit-service", appauthor=False)
    parser.add_argument("--data", type=Path, default=data, help="the folder for games and scores")
    parser.add_argument(
        "--rate", type=float, default=Limits().rate, help="requests a second from one address"
    )
    arguments = parser.parse_args()
    try:
        app = create_app(arguments.data, Limits(rate=arguments.rate))
    except (gridkit.GridkitError, OSError) as error:
        sys.exit(f"gridkit: {error}")
    # No access log: a game's address is the key to playing it.
    uvicorn.run(
        app, host=arguments.host, port=arguments.port, access_log=False, limit_concurrency=1000
    )


if __name__ == "__main__":
    main()
