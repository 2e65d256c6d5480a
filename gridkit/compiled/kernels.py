"""Decorators for a plugin's own Numba kernels, such as a solver. They need the `fast` extra.

Importing this module loads Numba. Keep kernels in a module of their own, and import it only in a
function that `gridkit.bulk.Kernels` decorates.
"""

from gridkit._jit.decorators import bit_count, inline, kernel

__all__ = ["bit_count", "inline", "kernel"]
