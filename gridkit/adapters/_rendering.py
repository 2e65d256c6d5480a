"""What `render()` gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridkit._engine.view import View
from gridkit._values.errors import OptionsError, quote
from gridkit.adapters._setup import Setup
from gridkit.draw import pixels


def checked_mode(mode: str | None, modes: Sequence[str]) -> str | None:
    if mode is None or mode in modes:
        return mode
    choices = ", ".join(f'"{each}"' for each in modes)
    hint = '; gymnasium.make adds "human"' if mode == "human" else ""
    raise OptionsError(f"render_mode must be {choices} or None, not {quote(mode)}{hint}")


def render(view: View[Any, Any], mode: str | None, setup: Setup) -> Any:
    if mode == "rgb_array":
        return _fitted(pixels(view), setup.frame_shape)
    if mode == "human":
        print(view.board, end="\n\n")
    return str(view.board) if mode == "ansi" else None


def _fitted(frame: Any, shape: tuple[int, ...]) -> Any:
    """A picture in the middle of a frame of that shape, and shrunk if it is too large."""
    if frame.shape == shape:
        return frame
    from PIL import Image

    height, width, _ = shape
    picture = Image.fromarray(frame)
    fitted = Image.new("RGB", (width, height), picture.getpixel((0, 0)))
    picture.thumbnail((width, height), Image.Resampling.LANCZOS)
    fitted.paste(picture, ((width - picture.width) // 2, (height - picture.height) // 2))
    return np.array(fitted)
