"""Pictures of any game, view or board: SVG, an animated replay, terminal text, words and pixels."""

from gridkit.draw._animation import animation
from gridkit.draw._describe import describe
from gridkit.draw._drawing import Drawing
from gridkit.draw._figures import Figure
from gridkit.draw._raster import pixels, png
from gridkit.draw._svg import svg
from gridkit.draw._text import text

__all__ = ["Drawing", "Figure", "animation", "describe", "pixels", "png", "svg", "text"]
