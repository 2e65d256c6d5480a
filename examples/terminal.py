"""`python -m examples.terminal` runs the terminal from a clone, without installing the players."""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).with_name("players")))
    runpy.run_module("gridkit_play.terminal", run_name="__main__", alter_sys=True)
