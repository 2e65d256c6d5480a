"""Open the window: `python -m examples.desktop`."""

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

from .app import App
from .menus import Menus


def main() -> None:
    parser = argparse.ArgumentParser(description="Play gridkit's games.")
    parser.add_argument(
        "--data", type=Path, help="a folder for settings, scores and unfinished games"
    )
    data = parser.parse_args().data
    try:
        with (
            Settings(data and data / "settings.json") as settings,
            HighScores(data and data / "scores.sqlite") as scores,
        ):
            app = App(settings, scores)
            Menus(app)
            app.launch()
            app.mainloop()
    except (gridkit.GridkitError, OSError, tk.TclError) as error:
        sys.exit(f"gridkit: {error}")


if __name__ == "__main__":
    main()
