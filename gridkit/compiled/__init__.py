"""Array rules: a game written once in plain Python, which the `fast` extra compiles.

Write the rules as a `State`, and give them to gridkit with an `ArrayRules`. Importing this module
loads neither Numba nor NumPy.

Examples:
    >>> import attrs, gridkit
    >>> class ThreeInARow(State):
    ...     def is_legal(self, at):
    ...         return self.cells[at] == EMPTY
    ...
    ...     def play(self, at):
    ...         self.cells[at] = self.player
    ...         if self.line_through(at, 3):
    ...             self.win(self.player)
    ...         elif EMPTY not in self.cells:
    ...             self.draw()
    ...         self.end_turn()
    >>> @attrs.frozen
    ... class Noughts(ArrayRules):
    ...     players = ("X", "O")
    ...
    ...     def new_state(self):
    ...         return ThreeInARow(3, 3)
    >>> gridkit.Game(Noughts()).play("r2c2").positions
    (Position(row=1, col=1),)
"""

from gridkit._arrays.grid import EDGE, EMPTY, PASS, Grid, pair, unpair
from gridkit._arrays.parts import Groups, Seen, zobrist
from gridkit._arrays.rules import ArrayRules, NamedMove
from gridkit._arrays.state import State
from gridkit._backend.policy import set_backend
from gridkit.compiled._profiling import profile_rules
from gridkit.compiled._warming import compile_rules, warm_up

__all__ = [
    "EDGE",
    "EMPTY",
    "PASS",
    "ArrayRules",
    "Grid",
    "Groups",
    "NamedMove",
    "Seen",
    "State",
    "compile_rules",
    "pair",
    "profile_rules",
    "set_backend",
    "unpair",
    "warm_up",
    "zobrist",
]
