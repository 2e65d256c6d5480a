"""Each operation gives Python's result, or is refused with its line, or stops with an error."""

# ruff: noqa: E501

import re

import pytest

from gridkit._jit.compiler.errors import RefusedError
from tests.compiled.programs import Programs
from tests.helpers import needs_numba

pytestmark = needs_numba


def programs(text):
    """One program a line, or several lines between blank ones if the first ends with `#`."""
    found = []
    for paragraph in text.strip().split("\n\n"):
        is_one = paragraph.splitlines()[0].endswith("#")
        found += [paragraph] if is_one else paragraph.splitlines()
    return found


INTEGERS = """
return a // b, a % b, divmod(-a, b), a // 4, a % 8, a // -2, a % -3
return a << b, a >> b, a >> 64, ~a, -a, +a, abs(a), a & b, a | b, a ^ b
return a ** abs(b), pow(a, 2), pow(a, 5, 7), a.bit_length(), a.bit_count(), round(a * 37, -1)
flag = a > b; return ~flag, -flag, flag + flag, flag & True, flag | 2, flag ^ flag, int(flag)
flag = a > b; return flag is False, flag is True, a is False, a is None, a is 0, self.flag is False
return a and b, a or b, not a, a < b < 5, a and None, (a or 0.5) * 2
h = a * 6364136223846793005 + 1442695040888963407; return h & (2**63 - 1), (h << 70) % 2**32, h % 2**63
return (a * 0x9E3779B97F4A7C15 ^ b) & 0xFFFF, abs(a) & (1 << 63), math.gcd(a, b), math.lcm(a, b)
return math.isqrt(a), math.comb(a, 2), math.factorial(a % 9), zobrist(a, b % 3)
return Kind(a), Kind(a).next(), Kind.KING.value, self.kind is Kind.MAN, Kind.MAN + 1, list(Kind)
way = Way.UP | Way.DOWN if a else Way.UP; return way, way & Way.DOWN, Way.DOWN in way, way + 1
mood = Mood.CALM if a else Mood.WILD; return mood is Mood.CALM, mood == Mood.WILD, mood.value == "calm"
self.kind = Kind.KING; self.kinds[0] = Kind.MAN; self.flags[0] = a > 0; return self.kinds, self.flags
return int(WEIGHTS[a, 1]), int(WEIGHTS[1][0] + 2), WEIGHTS.shape, BOARD.at(a, b), self.LIMIT
"""
FLOATS = """
v = np.zeros(4, np.int8); v[a] = b / 2; v[0] += 1; return v, v.sum(), v.max(), (v[0] > 0) | False, 1 in v
v = np.ones((2, 3)); v[1, a] = b; w = np.zeros(3, dtype=bool); w[b] = a; return v, w, np.sum(w), np.int64(a) // 2
return a / b, a * 0.1 + b, a // 0.7, a % -0.7, -(a * 1.0), abs(a - 0.5), 2.0 ** -a, a ** 2.0
return math.sqrt(a), math.floor(a / 3), math.ceil(a / 3), int(a / -3), round(a / 2), round(a / 7, 2)
return math.log(a), math.log(a, 2), math.exp(b), math.hypot(a, b), math.atan2(a, b), math.log2(a)
return math.exp(a * 100), math.isinf(a * 1e308), a < math.inf, (a / 2).is_integer(), float("inf")
return sum([0.1] * a), sum([1e100, a, -1e100, 0.3]), sum((a, 0.1, True, 0.2), 1), max(a, 1.0)
self.x += a; self.x = b; return self.x + 0.0, 2**53 + 1 > 0.5, 1 == 1.0, math.prod([a, 0.5])
"""
LISTS = """
x = [1, 2, 3]; x[0] = a / 2; x[1] = a > b; return x
x = [False] * 3; x[a] = b; return x, sum(x)
return (1, 2) == [1, 2], [a] == [b], (a, b) != (1, 2), [1, 2] == self.rows[0], (1, 2) == self.table[0]
return self.cells[5:7] == [0, 0], self.cells[5:7] == bytes(2), self.items == [3, 1, 2], 1 == (1,)
return (a, b) < (1, 3), [a, b] >= [a], [(a, 1)] < [(b, 2)], range(a) == range(0, a, 1)
x = list(range(9)); return x[a:b], x[a:], x[:b], x[::-1], x[b:a:-2], x[::a], self.items[a:]
x = list(range(6)); x[a:b] = [9, 9]; y = x.copy(); del y[::2]; del x[0]; x[::-1] = x; return x, y
x = [1, 2]; x.insert(a, 7); x += x; x.extend(range(2)); x.remove(2); x.reverse(); return x.pop(b), x
x = [a] * b + [1]; y = x; y *= 2; z = 2 * (a, b) + (1,); x.append(3); return x, y, z, x is y
x = [[0] * 2] * 2; x[0][0] = a; y = [[] for _ in range(3)]; y[b].append((a, b)); return x, y
return self.items.index(a), self.items.count(a), a in self.items, [1, 1].index(1, 1), (a, b).index(b)
return a in self.cells, self.cells.count(0), self.cells.index(EMPTY), self.marks + bytearray([1])
self.items[:2] = b, a; self.items.sort(); self.marks[0] = a; self.items.reverse(); return self.items
first, *rest, last = range(a); (p, q), r = self.table; return first, rest, last, p, q, r
r = range(a, 40, b); return len(r), r[1], r[-1], 9 in r, r[1::2], list(reversed(r)), r.index(a)
return LINES[a], RAGGED[b], len(RAGGED[1]), (a, 0.5, None)[b], (*self.items, a), [a, *RAGGED[2]]
s = Step(a); t = Step(col=a, row=b); return s.size, t.row, s == (a, 7), s + t, s[1:], max(s, t)
return list(zip(*LINES)), max(*self.items), self.grid.at(*[a, b]), tuple(self.grid.position(a + 5))
return triangle(a), len(triangle(3)), "abc"[a] == "b", ord("abc"[b]), "abc".index("c"), len("ab")

x = [1, 2, 3, 4]  #
for i, item in enumerate(reversed(x)):
    x[0] += item
for item in x:
    if len(x) < 40:
        x.append(item + a)
return x

path = ()  #
for i in range(a):
    path += (i,)
return path, path == (0,), hash(path)
"""
ITERATION = """
x = [(i * a % 5, i) for i in range(40)]; return sorted(x, key=lambda p: p[0]), sorted(x)[:3]
return sorted(range(30), key=lambda i: i * a % 3, reverse=True), sorted([a, 1.0, 1, True])
return max(self.items, key=lambda i: i % 2), min([], default=None), max(a, b, 1), min(range(a))
return max(enumerate(self.items), key=operator.itemgetter(1)), min(True, 1), max(1, True)
g = (self.items[i] for i in range(3)); self.items[1] = a; return list(g), list(g)
g = (i * a for i in range(3)); a = 9; return next(g), sum(g), next(g, None)
it = iter(range(6)); return list(zip(it, it)), next(i for i in self.items if i == a)
return any(self.note(i) or i > a for i in range(4)), all([]), 3 in (self.note(i) or i for i in range(9))
return list(map(abs, [a, b])), list(filter(None, [a, b])), list(map(max, [a], [b])), tuple(enumerate("", a))
return list(zip(self.items, range(a), strict=True)), list(itertools.pairwise(self.items))
return list(itertools.product((a, b), repeat=3)), list(itertools.product([a], range(2)))
return list(itertools.combinations(range(4), a)), list(itertools.chain([a], range(2)))
return functools.reduce(operator.xor, self.items, a), bisect.bisect_left([1, 2, 7], a)
h = [5, a, b, 1]; heapq.heapify(h); heapq.heappush(h, 2); return heapq.heappop(h), h
return list(self.ray(5, 1)), self.region(5 + a, self.grid.around[b:]), self.region(-6, (1, -1)), self.line_through(5, 3), a in self.grid
r = self.random; x = [1, 2, 3]; r.shuffle(x); return x, r.below(a), r.choice(x), r.sample(range(9), b)
self.groups.join(1, a); self.cells[5 + b] = 1; return list(self.groups.members(1)), self.position_hash()
fs = [lambda: i for i in range(3)]; return [f() for f in fs], [(j := i) for i in range(2)], j
"""
SETS = """
return {i * a * 37 % 101 - b for i in range(30)}, {100, 8, a, 16}, {1, 64, 32, 9}, set(PRIMES)
return {(i, a) for i in range(9)}, {a, 1.0, True, 2.5}, {2**62 + a, -(2**61), -1}, frozenset([a, 8])
s, t = set(range(0, 90, 8)), {a, b, 16, 64}; return s | t, t & s, s - t, t - s, s ^ t, t <= s, s == t
s = set(range(0, 200, 8)); s -= set(range(a * 9)); s |= {b}; s &= PRIMES; s ^= {8}; return s
s = {8, 16, a}; s.discard(8); s.add(24); s.add(32); s.remove(b + 14); return s.pop(), s.pop(), s
s = {a}; s.update([1, 9], {17: 0}); return s.union([b]), s.intersection([1]), s.isdisjoint([b]), s > {1}
return a in PRIMES, a in {1, 2}, list(PRIMES), "x" in {"x", "y"}, LADDERS.get(a), LADDERS[b], NAMED["size"]
d = {i * a % 7: i for i in range(20)}; d[b] = d.get(b, 0) + 1; return d, d.pop(0), list(d.values())
d = {(a, b): [1]}; d.setdefault((1, 2), []).append(a); del d[a, b]; return d, len(d), (1, 2) in d
d = dict.fromkeys(self.items, 0) | {a: b, 5: 1}; return d.popitem(), d == LADDERS, list(reversed(d))

s = {1, 2}  #
for item in s:
    s.add(item + a)
return s
"""
STATEMENTS = """
if t := a % 2: return t
assert a, f"{a!r:>{b}} is {self}"
self.win(1, f"{a} to {b}" if a else ""); self.draw(reason=self.kind.name.lower() + "!")

if a > 0:  #
    x = 1
del b
return x

best = None  #
for i in range(a):
    if best is None or i % 3 > best:
        best = i % 3
else:
    self.n = 1
return best

found = False  #
while b < 4:
    b += 1
    if b == 2:
        continue
    if b == a:
        found = 0
        break
return found, found is False

if a < 0:  #
    raise KeyError(f"{a} is {str(self.notes)}")
raise ZeroDivisionError

total = 0  #
def add(n: int, times: int | None = 2) -> list[int]:
    nonlocal total
    total += n * times
add(a), add(times=b, n=1)
return total

def fib(n):  #
    return n if n < 2 else fib(n - 1) + fib(n - 2)
return fib(a)

def paths(path, n):  #
    if not n:
        return [path]
    return [p for step in (0, 1) for p in paths(path + [step], n - 1)]
return paths([], a % 4), sum(len(paths([], n)) for n in range(3))

def even(n):  #
    return n == 0 or odd(n - 1)
def odd(n):
    return n != 0 and any(even(m) for m in [n - 1])
return even(a)

def steps(n):  #
    yield None
    yield from range(n)
    while n > 1:
        n //= 2
        yield n, n
return list(steps(a))

for i in range(3):  #
    try:
        try:
            x = [self.items[a + i] for _ in range(2)]
            self.n += 1
            x = math.sqrt(b) + self.items.index(i) // a
        except (IndexError, KeyError) as error:
            x = None
            assert b
        finally:
            self.n += 10
    except ValueError:
        continue
    except Exception:
        x = -1
    else:
        self.show(x)
return x

match a, b:  #
    case 0, _:
        return 1
    case (1 | 2), n if n > 0:
        return n
    case _:
        return None

total = 0  #
for i in range(a * 10_000):
    row = [i] * 1000 if i % 100 == 0 else [i, a]
    total += row[-1] + len(row)
return total
"""
# Short branches are run whether or not their condition holds, which must never show.
SHORT_BRANCHES = """
return [self.items[i] * 2 for i in range(-5, 6) if 0 <= i < 3], [a // i for i in range(-2, 3) if i]
return [i * 2**62 for i in range(4) if i < 2], [(i, a) for i in range(5) if i != a if i != b]
return [self.items[i] for i in range(a) if i != b]
return a > 0 and self.items[a] > 1, b == 0 or a % b == 1, a < b and b < 4 and self.note(a)
return [self.random.below(5) for i in range(6) if i < a], self.random.below(9)

found, count, last = [], 0, -1  #
for i in range(-4, 5):
    if i % 2 and i < a and self.items[i] > 1:
        found.append(i + b)
    if i > b or i == a:
        count += 1
        last = i
return found, count, last

found, count = [], 0  #
for i in range(4):
    if i < a:
        found.append(i)
        count += len(found) // (i - b)
    if i == b:
        self.n += 1
return found, count

if a > 1:  #
    late = b
best = b or None
return b > 2 and late, best is not None and best + 1
"""
THE_SAME = {
    "integers": INTEGERS, "floats": FLOATS, "lists": LISTS, "iteration": ITERATION, "sets": SETS,
    "statements": STATEMENTS, "short branches": SHORT_BRANCHES,
}  # fmt: skip


@pytest.mark.parametrize(
    "topic",
    [
        t if t in ("integers", "statements") else pytest.param(t, marks=pytest.mark.slow)
        for t in THE_SAME
    ],
)
def test_what_compiles_gives_pythons_values_classes_and_errors(topic):
    assert list(Programs(*programs(THE_SAME[topic])).compile().differences()) == []


STOPPED = {
    "return (a + 2**62) * 2": OverflowError,
    "return 1 << (a + 63)": OverflowError,
    "return -(-(2**63) + a - 1)": OverflowError,
    "return (-(2**63) + a - 1) // -1": OverflowError,
    "return 10 ** (a + 20)": OverflowError,
    "return int(a * 1e30)": OverflowError,
    "return (2**60 + a) / 3": OverflowError,
    "return int(WEIGHTS[1, a] + WEIGHTS[1, a])": OverflowError,
    "return 2 ** -a": NotImplementedError,
    "return a * math.inf - math.inf": NotImplementedError,
    "return (a + 1000) is (b + 999)": NotImplementedError,
    "self.items[:a] = []": NotImplementedError,
    "self.n = [0, a / 2][a]": NotImplementedError,
    "return [0] * (a << 40)": MemoryError,
    "return self.program14(a, b)": RecursionError,
    "return math.sqrt(-2 * a)": ValueError,
}


@pytest.mark.slow
def test_what_compiled_code_cannot_do_stops_with_its_line():
    compiled = Programs(*STOPPED).compile()
    for which, (body, kind) in enumerate(STOPPED.items()):
        error = compiled.compiled(which, 1, 2)
        assert type(error) is kind, body
        assert compiled.lines[int(re.findall(r"line (\d+)", str(error))[0]) - 1].strip() == body


def test_a_generator_that_wraps_itself_in_a_loop_is_refused_and_does_not_hang_the_compiler():
    body = "g = iter(range(5))\nfor _ in range(a): g = (v + 1 for v in g)\nreturn list(g)"
    with pytest.raises(RefusedError, match="nested too deeply"):
        Programs(body).compile()


def test_rules_cannot_catch_an_error_that_python_would_not_raise():
    body = "def double(n): return n * 2**62\ntry: return double(b) > 0\nexcept Exception: return 0"
    assert type(Programs(body).compile().compiled(0, 1, 2)) is OverflowError


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("self.items[0] = 0.5", "the field items began as int, and cannot hold float"),
        ("self.flags[0] = None", "the field flags began as bool, and cannot hold None"),
        ("self.items += [1]", "the field items must keep its length"),
        ("self.rows[0].append(1)", "keep what changes in one flat list"),
        ("LINES[0] = 1", "this list is a constant"),
        ("LADDERS[5] = 1", "this list is a constant"),
        ("triangle(3).append(1)", "this list is a constant"),
        ("return a + 10**20", "does not fit in 64 bits"),
        ("return ~Way.UP", "does not compile for Way"),
        ("return [a] + (b,)", "do not mix"),
        ("return sorted([{a}, {b}])", "sets have no total order"),
        ("return {[a]}", "cannot be hashed"),
        ("self.n = a > b; return self.n is True", "`is` does not compile"),
        ("return self.show(1, 2)", "show does not take these arguments"),
        ("return len(str(a))", "the length of str"),
        ("return missing", "the name missing is not defined"),
        ("return np.random.randint(3)", "randint does not compile"),
        ("print(a)", "print does not compile"),
        ("import random", "import does not compile"),
        ("global LINES; LINES = 1", "assigning to a global"),
        ("with self: pass", "with does not compile"),
        ("while a: b = (b,)", "keeps changing type"),
        ("while a: b = b, b", "nested too deeply"),
        ("while a: b = Step(b, b)", "nested too deeply"),
        ("x = [iter([a])]; [x.append(map(abs, x[-1])) for _ in range(b)]", "nested too deeply"),
    ],
)
def test_anything_else_is_refused_with_its_line(body, reason):
    refused = Programs(body)
    with pytest.raises(RefusedError, match=reason) as caught:
        refused.compile()
    assert refused.lines[caught.value.place.line - 1].strip() == body
