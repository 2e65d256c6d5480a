"""All that imports Numba: its set-up and cache, the translator, and the kernels."""
