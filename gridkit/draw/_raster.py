"""Pictures as pixels, by resvg. These need the `png` extra."""

import functools
import importlib
import io
import math
import re
import warnings
from typing import TYPE_CHECKING, Any

from gridkit._values.errors import OptionsError, missing_extra
from gridkit.draw._drawing import Drawing
from gridkit.draw._figures import INK, write
from gridkit.draw._subject import Source
from gridkit.draw._svg import document, element, positive, svg

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_PIXELS = 80_000_000


def png(source: Source, **options: Any) -> bytes:
    """The picture that `svg` draws with the same options, as a PNG file's bytes.

    Text is set in the computer's fonts. If it has none that will do, there is a warning.

    Raises:
        ImportError: The `png` extra is not installed.
        OptionsError: The picture would have more than 80 million pixels.
    """
    # Drawing the cells of a huge board takes minutes, so its size is checked first.
    shape = {key: options[key] for key in ("coordinates", "layout") if key in options}
    scale = positive(options.get("cell_size", 48), "cell_size")
    _check_size(*(math.ceil(length * scale) for length in Drawing(source, **shape).size))
    picture = svg(source, **options)
    _check_size(*map(int, re.findall(r' (?:width|height)="(\d+)"', picture.partition("\n")[0])))
    if "<text" in picture and not _has_font():
        warnings.warn("the picture has no text: install the DejaVu Sans font", stacklevel=2)
    return _rasterised(picture)


def _check_size(width: int, height: int) -> None:
    if width * height > _MOST_PIXELS:
        raise OptionsError(f"{width} x {height} pixels is too large; lower cell_size")


def pixels(source: Source, **options: Any) -> "NDArray[np.uint8]":
    """The picture that `png` draws, as an array of height by width by red, green and blue."""
    with _extra("PIL.Image").open(io.BytesIO(png(source, **options))) as image:
        array: NDArray[np.uint8] = _extra("numpy").array(image.convert("RGB"))
    return array


def _rasterised(picture: str) -> bytes:
    return bytes(_extra("resvg_py").svg_to_bytes(svg_string=picture))


@functools.cache
def _has_font() -> bool:
    """Without a font, resvg leaves text out and says nothing."""
    digit = element(write((0.5, 0.5), "8", 1, INK))
    blank, written = (_rasterised(document([body], 1, 1, 8, "")) for body in ("", digit))
    return blank != written


def _extra(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing_extra("drawing pixels or PNG", "png") from error
