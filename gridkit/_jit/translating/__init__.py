"""Teaches Numba the types of an author's `State`, and compiles its methods into one function."""
