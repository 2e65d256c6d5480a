"""Python's built-in types and functions, written in the Python that compiles.

None of this runs as Python, except `dicts.Dict`, which also lays out constant dicts. A class here
supplies the methods of the class that it `stands_for`, and if it is a dataclass, its fields too.
`functions.REPLACEMENTS` lists the functions. Each must give what CPython gives, down to the order
of a set and the rounding of a sum.

An `if` on a value's class or on `None` is settled when the function is compiled for its arguments,
and a function that calls `isinstance` is compiled apart for each kind in a union.
An iterator must be used at most once, since naming it here does not make it shared.
"""
