"""The symmetries that the project's games claim."""

import runpy
from pathlib import Path

_PACK = runpy.run_path(str(Path(__file__).parents[2] / "examples/pack/tests/test_pack.py"))

SYMMETRIES = _PACK["SYMMETRIES"] | {
    "connect-four": ["mirror-left-right", "exchange-players"],
    "tic-tac-toe": [*_PACK["SQUARE"], "exchange-players"],
    "ko": [*_PACK["SQUARE"], "exchange-players"],
    "chess": ["mirror-top-bottom + exchange-players"],
}
