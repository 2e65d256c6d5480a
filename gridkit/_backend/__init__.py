"""When gridkit uses Numba, and how it loads it safely. Importing this does not load Numba."""
