"""Array rules as Python: the state, its grid, and the runtime that plays them. No Numba."""
