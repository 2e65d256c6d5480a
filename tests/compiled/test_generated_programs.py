"""Random small programs give the same result on both back ends, or a clear error.

For a long run: `HYPOTHESIS_PROFILE=explore pytest tests/compiled/test_generated_programs.py`.
"""

import re
import textwrap
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

from tests.compiled.programs import Programs
from tests.helpers import needs_numba

pytestmark = needs_numba

# For each sort of expression: those with no parts, and those with <parts>. Both are split at ";".
GRAMMAR = {
    "int": (
        "a; b; i; 0; 1; -1; 2; 7; 64; True; self.n; Kind.KING; self.player; 2**62; -(2**63); late",
        """<int> + <int>; <int> - <int>; <int> * <int>; <int> // <int>; <int> % <int>; -<int>;
        ~<int>; <int> & <int>; <int> | <int>; <int> ^ <int>; <int> << <int> % 70; <int> >> <int>;
        <int> ** (<int> % 5 - 1); <int> * <int> & 0xFFFF; abs(<int>); <bool>; len(<items>);
        <list>[<int>]; <tuple>[<int>]; sum(<items>); min(<items>); max(<int>, <int>); int(<float>);
        max(<items>, key=lambda v: v % 3, default=<int>); <list>.count(<int>); xs.pop(); s.pop();
        <list>.index(<int>); <int> if <bool> else <int>; <int> and <int>; <int> or <int>;
        <int>.bit_length(); round(<float>); math.floor(<float>); d.get(<int>, <int>); d[<int>];
        next(iter(<items>), <int>); next(g, <int>); self.cells[<int>]; self.random.below(<int>);
        (i := <int>); f(<int>); LADDERS.get(<int>, 0); hash(<tuple>); maybe or 0""",
    ),
    "float": (
        "0.5; -0.0; 0.1; 1e300; x; self.x",
        """<int> / <int>; <float> + <number>; <number> * <float>; <float> - <number>; -<float>;
        <float> / <number>; <float> // <number>; <number> % <float>; <float> ** <number>;
        math.sqrt(<number>); float(<int>); sum([<float>, <number>, <number>]); max(<float>, 0.2)""",
    ),
    "number": ("a; x; True", "<int>; <float>; min(<int>, <float>)"),
    "bool": (
        "a < b; a % 2 == 1; self.flag; maybe is None",
        """<number> < <number>; <int> == <number>; <int> <= <int> != <int>; not <any>; bool(<any>);
        <int> in <items>; <any> == <any>; <list> < <list>; <tuple> >= <tuple>; <set> <= <set>;
        any(v > <int> for v in <items>); all(<items>); <bool> is False; <bool> & <bool>;
        <bool> and <bool>; <bool> or <bool>; isinstance(<any>, int)""",
    ),
    "list": (
        "xs; ys; [a, b]; []; self.items; self.rows[0]",
        """[<int>, <int>, <int>]; <list> + <list>; <list> * (<int> % 3); <list>[<int>:<int>];
        <list>[::<int>]; list(<items>); sorted(<items>); [<int> + v for v in <items> if <bool>];
        sorted(<items>, key=lambda v: v % 2, reverse=<bool>); list(reversed(<list>));
        [v * w for v, w in zip(<items>, <items>)]; [v - w for v, w in enumerate(<items>)];
        <list> if <bool> else <list>; [v for v in <items> for _ in range(v % 3)]""",
    ),
    "tuple": (
        "t; (); (a, b); self.table[0]; (1, 2)",
        """(<int>, <int>); (<int>,); <tuple> + <tuple>; tuple(<items>); <tuple>[<int>:];
        LINES[<int>]; divmod(<int>, <int>); (*<items>, <int>); RAGGED[<int>]; Step(<int>, <int>)""",
    ),
    "set": (
        "s; {a, b}; PRIMES; {8, 16, 1}",
        """set(<items>); {v * 8 + <int> for v in <items>}; <set> | <set>; <set> & <set>;
        <set> - <set>; <set> ^ <set>; <set>.union(<items>); <set>.difference(<items>)""",
    ),
    "items": (
        "xs; range(a); range(9); g; d; self.grid.axes",
        """<list>; <list>; <tuple>; <set>; range(<int> % 9, <int> % 20, <int>); d.values();
        (v + <int> for v in <items>); map(f, <items>); reversed(<list>); self.marks[<int>:]""",
    ),
    "any": ("None; maybe", "<int>; <int>; <float>; <list>; <tuple>"),
}
STATEMENTS = """i = <int>; a += <int>; b = <int>; late = <int>; x = <number>; xs = <list>;
    t = <tuple>; ys = list(<items>); xs[<int>] = <int>; ys[<int>] = <number>;
    xs.append(<int>); xs += <list>;
    ys.insert(<int>, <int>); del xs[<int>]; xs[<int>:<int>] = <list>; xs.sort(); xs, ys = ys, xs;
    i, b = <items>; i, *ys = <items>; s.add(<int>); s.discard(<int>); s ^= <set>; s -= <set>;
    s.update(<list>); d[<int>] = <int>; d.pop(<int>, 0); self.n = <int>; self.x = <number>;
    self.flag = <bool>; self.items[<int>] = <int>; self.flags[<int> % 2] = <bool>; maybe = <int>;
    self.marks[1] = <int>; self.cells[<int> % 9 + 5] = <int> % 4; g = iter(<items>); maybe = None;
    self.show(<any>); self.show(<any>); self.show(<set>); self.show(<bool>); self.show(<items>);
    if <bool> and <bool>: xs.append(<int>); if <bool>: a += <int>"""
BLOCKS = [
    "if <bool>:",
    "if <any>:",
    "for i in <items>:",
    "for late in range(<int> % 4):",
    "while <bool>:",
]
HANDLERS = ["except Exception:", "except (LookupError, ZeroDivisionError):", "finally:"]
VARIABLES = {
    "i": "1", "x": "a / 4", "xs": "[a, 1, b]", "ys": "[0] * 4", "t": "a, 2", "s": "{a, 9}",
    "d": "{1: a}", "maybe": "b or None", "g": "(v + a for v in range(5))", "f": "lambda v: v - a",
}  # fmt: skip


def options(text):
    return [option.strip() for option in text.split(";")]


def filled(random, template, depth):
    def part(match):
        leaves, branches = map(options, GRAMMAR[match[1]])
        is_leaf = depth <= 0 or random.random() < 0.35
        return f"({filled(random, random.choice(leaves if is_leaf else branches), depth - 1)})"

    return re.sub(r"<([a-z]+)>", part, template)


def block(random, depth, in_loop):
    for _ in range(random.randint(1, depth + 2)):
        if depth and random.random() < 0.3:
            yield filled(random, head := random.choice(BLOCKS), 1)
            is_loop = not head.startswith("if")
            lines = ["fuel -= 1", "if fuel < 0: break"] * is_loop
            lines += block(random, depth - 1, in_loop or is_loop)
            yield textwrap.indent("\n".join(lines), "    ")
            if random.random() < 0.3:
                yield "else:\n" + textwrap.indent("\n".join(block(random, 0, in_loop)), "    ")
        elif depth and random.random() < 0.1:
            for head in ("try:", random.choice(HANDLERS)):
                yield f"{head}\n" + textwrap.indent("\n".join(block(random, 0, in_loop)), "    ")
        elif in_loop and random.random() < 0.2:
            yield filled(random, f"if <bool>: {random.choice(['break', 'continue'])}", 1)
        else:
            yield filled(random, random.choice(options(STATEMENTS)), 2)


def program(random):
    body = "\n".join(block(random, 2, in_loop=False))
    used = [name for name in VARIABLES if re.search(rf"(?<![.\w]){name}\b", body)]
    start = [f"{name} = {VARIABLES[name]}" for name in used]
    shown = "".join(f", {name}" for name in used if name != "f")
    return "\n".join(["fuel = 8", "if a: late = 3", *start, body, f"return a, b{shown}"])


def compare_back_ends(**limits):
    from gridkit._jit.compiler.errors import RefusedError

    tally = Counter()

    @settings(suppress_health_check=list(HealthCheck), **limits)
    @given(st.randoms(use_true_random=True))
    def compare(random):
        note(body := program(random))
        try:
            generated = Programs(body).compile()
        except (RefusedError, SyntaxError) as error:  # `:=` may not rebind a loop's variable.
            assert isinstance(error, SyntaxError) or error.place, error  # noqa: PT017
            tally["refused"] += 1
        else:
            assert list(generated.differences(may_stop=True)) == []
            tally["compiled"] += 1

    compare()
    assert tally["compiled"] > 2 * tally["refused"]


def test_a_few_generated_programs_mean_the_same_compiled():
    compare_back_ends(max_examples=4)


@pytest.mark.slow
def test_many_generated_programs_mean_the_same_compiled():
    compare_back_ends(max_examples=40 if settings().derandomize else settings().max_examples)
