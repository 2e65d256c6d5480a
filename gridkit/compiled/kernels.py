"""Decorators for a plugin's own Numba kernels, such as a solver. They need the `fast` extra.

Importing this module loads Numba. Keep kernels in a module of their own, and import it only after
`gridkit.bulk.use_compiled` has said yes.
"""

from gridkit._jit.decorators import bit_count, inline, kernel

__all__ = ["bit_count", "inline", "kernel"]
