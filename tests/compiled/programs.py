"""Runs small programs as Python and compiled, and compares all that can be seen of them.

A program is the body of a method `(self, a, b)`. What it returns is written to a field as numbers
that spell its value and classes. It has no source file, as if it had been typed at a prompt.
"""

import ctypes
import itertools
import textwrap
import warnings

from gridkit._arrays.packing import CODES, Packing, UnpackableError
from gridkit._arrays.state import forget_reason
from gridkit._jit import jobs
from gridkit._values.random import Random

HEADER = """
import bisect, enum, functools, heapq, itertools, math, operator, typing
import numpy as np
from gridkit.compiled import EDGE, EMPTY, Grid, Groups, State, zobrist

class Kind(enum.IntEnum):
    NONE, MAN, KING = range(3)

    def next(self):
        return Kind((self + 1) % 3)

class Way(enum.IntFlag):
    UP, DOWN = 1, 2

class Mood(enum.Enum):
    CALM, WILD = "calm", "wild"

class Step(typing.NamedTuple):
    row: int
    col: int = 7

    @property
    def size(self):
        return abs(self.row) + abs(self.col)

LINES = [(0, 1, 2), (3, 4, 5), (0, 4, 8)]
RAGGED = ((1,), (), (2, 3, 4))
PRIMES = frozenset({2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 64, 128})
LADDERS = {3: 11, 8: 14, -1: 4}
NAMED = {"size": 3, "steps": (1, 2)}
WEIGHTS = np.array([[1, 2], [3, 100]], np.int8)
BOARD = Grid(3, 4)

@functools.cache
def triangle(n):
    return list(range(n))

class Probe(State):
    LIMIT = 5

    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        self.n, self.flag, self.x, self.kind = 0, False, 0.5, Kind.MAN
        self.items, self.flags, self.kinds = [3, 1, 2], [False, True], [Kind.NONE] * 2
        self.table, self.rows, self.marks = ((1, 2), (3,)), [[1, 2], [3]], bytearray(3)
        self.groups, self.notes = Groups(4), {}
        self.seen, self.count = [0] * 300, 0

    def note(self, number):
        self.seen[self.count % 300] ^= number
        self.count += 1

    def show(self, value):
        if value is None:
            self.note(1)
        elif isinstance(value, np.integer | np.bool_):
            self.note(11 + isinstance(value, np.bool_) + 2 * isinstance(value, np.int64))
            self.note(int(value))
        elif isinstance(value, float):
            self.note(2 + (math.copysign(1, value) < 0))
            self.note(hash(value))
        elif isinstance(value, int):
            self.note(4 + isinstance(value, bool) + 2 * isinstance(value, enum.Enum))
            self.note(int(value))
        else:
            self.note(8 + isinstance(value, list) + 2 * isinstance(value, tuple))
            for item in value.items() if isinstance(value, dict) else value:
                self.show(item)
            self.note(7)

    def play(self, action):
        which, a, b = action // 10000, action // 100 % 100 - 50, action % 100 - 50
"""
ARGUMENTS = [(0, 0), (1, 2), (2, -1), (-3, 5), (7, 3), (20, 11)]
SEED = 5


class Programs:
    """Some programs in one state, so that they take one compilation."""

    def __init__(self, *bodies, rows=3, cols=3):
        self.bodies = [textwrap.dedent(body).strip() for body in bodies]
        text = HEADER
        for i in range(len(bodies)):
            text += f"        if which == {i}: self.show(self.program{i}(a, b))\n"
        for i, body in enumerate(self.bodies):
            text += f"    def program{i}(self, a, b):\n{textwrap.indent(body, ' ' * 8)}\n"
        self.lines, scope = text.splitlines(), {"__name__": "programs"}
        with warnings.catch_warnings(action="ignore"):
            exec(compile(text, "<programs>", "exec"), scope)
        self.packing = Packing(scope["Probe"](rows, cols), codes=3)

    def compile(self):
        from gridkit._jit.compiler.machine_code import MachineCode

        fields, words = self.packing.layout()
        words[CODES] = 3
        self._program = (ctypes.c_int64 * len(words))(*words)
        self._code = MachineCode(self.packing.blank, fields)
        self._entry = ctypes.PYFUNCTYPE(*[ctypes.c_int64] * 7)(self._code.address)
        return self

    def as_python(self, which, a, b):
        """The packed state after a program, and that of the random generator; or its error."""
        state = self.packing.copy(self.packing.blank)
        state.random = random = Random(SEED)
        try:
            with warnings.catch_warnings(action="ignore"):
                state.play(_action(which, a, b))
            del state.random
            forget_reason(state)
            return self.packing.pack(state), random._state
        except Exception as error:
            return error

    def compiled(self, which, a, b):
        data = ctypes.create_string_buffer(packed := self.packing.pack(self.packing.blank))
        random, at = ctypes.c_uint64(SEED), ctypes.addressof
        try:
            self._entry(jobs.PLAY, at(self._program), at(data), _action(which, a, b), 0, at(random))
        except Exception as error:
            return error
        return data.raw[: len(packed)], random.value

    def differences(self, may_stop=False):
        """Each run in which the back ends differ. If it `may_stop`, a clear error is no fault."""
        for (which, body), (a, b) in itertools.product(enumerate(self.bodies), ARGUMENTS):
            expected, found = self.as_python(which, a, b), self.compiled(which, a, b)
            if isinstance(found, Exception):
                is_stop = isinstance(found, OverflowError | NotImplementedError)
                is_unset = isinstance(found, NameError) and isinstance(expected, NameError)
                if type(found) is type(expected) or is_unset or (is_stop and may_stop):
                    continue
            elif found == expected:
                continue
            yield f"{body}\nwith {a=}, {b=}:\n{self._told(expected)}\n{self._told(found)}"

    def _told(self, result):
        if isinstance(result, Exception):
            return "no packed state" if isinstance(result, UnpackableError) else repr(result)
        state = self.packing.unpack(result[0])
        return f"{state.seen[: state.count]} n={state.n} {state.items}"


def _action(which, a, b):
    return which * 10000 + (a + 50) * 100 + b + 50
