import itertools
import json
import math
import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkit
import gridkit_sudoku as sudoku
from gridkit import FormatError, OptionsError
from gridkit_sudoku import Puzzle
from tests.plugins.sudoku.samples import EASY, HARD, SMALL
from tests.reference import DATA, needs_data, read_table

LINE, OTHER, SOLVED = str(EASY), str(HARD), str(sudoku.solve(EASY))
ZEROS = LINE.replace(".", "0")
ROWS = re.findall(".{9}", LINE)
NUMBERS = [list(EASY.cells[i : i + 9]) for i in range(0, 81, 9)]
BIG = sudoku.generate(16, seed=0)


def grid(between="", blank=".", rows=ROWS):
    return "".join(between.join(blank if c == "." else c for c in row) + "\n" for row in rows)


def boxed(blank="."):
    rows = [f"| {' | '.join(' '.join(row[i : i + 3]) for i in (0, 3, 6))} |\n" for row in ROWS]
    rule = "+-------+-------+-------+\n"
    return (rule + "".join("".join(rows[i : i + 3]) + rule for i in (0, 3, 6))).replace(".", blank)


FORMS = {
    "line": LINE,
    **{f"blank {blank}": LINE.replace(".", blank) for blank in "0_-*xX?+\N{MIDDLE DOT}"},
    "id and rating": f"0000183b305c {LINE}  1.2",
    "hash and number": f"#12 {LINE} 9e107d9d372bb6826bd81d3542a419d6",
    "solution first": f'solution,puzzle\n"{SOLVED}","{ZEROS}"',
    "solution beneath": f"{LINE}\n{SOLVED}\n",
    "comments and titles": f"# {OTHER}\nMy puzzles\n2026-01-31\n\n100\n{LINE} // mine\nThe end.",
    "rows on a line": "/".join(ROWS),
    "numbers on a line": ",".join(ZEROS),
    "plain grid": grid(),
    "spaced grid": grid(" ", "0"),
    "dashes": grid("", "-"),
    "double spaced": grid().replace("\n", "\n\n"),
    "boxed": boxed(),
    "boxed with spaces": boxed(" "),
    "box drawing": boxed().replace("|", "\u2502").replace("-", "\u2500").replace("+", "\u253c"),
    "table": "".join(f"| {row} |\n" for row in grid(" | ", " ").splitlines()),
    "grid and solution": grid() + "\n" + grid(rows=re.findall(".{9}", SOLVED)),
    "euler": "Grid 01\n" + grid("", "0"),
    "sadman": f"#A me\n[Puzzle]\n{grid()}[State]\n{grid(rows=re.findall('.{9}', OTHER))}",
    "simple sudoku": boxed() + "\nI001\nE450023\n",
    "csv": grid(",", ""),
    "csv with a title": "Sudoku,,,,,,,,\n" + grid(",", "0") + ",,,,,,,,\n",
    "csv with a header": "A,B,C,D,E,F,G,H,I\n" + grid(",", "0"),
    "csv, trailing commas": grid(",", "").replace("\n", ",\n"),
    "csv, quoted decimals": "".join(";".join(f'"{n}.0"' for n in row) + "\n" for row in NUMBERS),
    "tabs": grid("\t", ""),
    "pencil marks": "".join(
        " ".join(f"{n}." if n else "159" for n in row) + "\n" for row in NUMBERS
    ),
    "marks beneath": grid()
    + "\n"
    + "".join(" ".join(str(n or 159) for n in row) + "\n" for row in NUMBERS),
    "json rows": json.dumps(NUMBERS, indent=1),
    "json flat": json.dumps(EASY.cells),
    "json text rows": json.dumps(ROWS),
    "json rows a line": "\n".join(json.dumps(row) for row in NUMBERS).join("[]").replace("\n", ","),
    "json records": json.dumps([{"id": 1, "tags": ["a", 1], "solution": SOLVED, "puzzle": LINE}]),
    "json with counts": json.dumps({"givens": 36, "board": None, "puzzle": LINE}),
    "json nested": json.dumps(
        {"a": {"b": [[[n or None for n in row] for row in NUMBERS]]}, "z": SOLVED}
    ),
    "json text rows inside": json.dumps({"box": [3, 3], "grid": ROWS, "empty": []}),
    "xml": f'\n<?xml version="1.0" encoding="UTF-16"?><a><game data="{ZEROS}"/></a>',
    "xml in progress": '<opensudoku version="2"><game data="version: 1\n'
    + "".join(f"{n}|-|0|" if n else "5|1,2,|1|" for n in EASY.cells)
    + '"/></opensudoku>',
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_reads_in_every_encoding_and_line_end(text, read):
    assert sudoku.parse(text) == gridkit.create("sudoku", puzzle=text).rules.puzzle == EASY
    for encoding, end in itertools.product(ENCODINGS, ("\n", "\r\n", "\r")):
        if encoding[-2:] not in ("le", "be") or text[0].isascii():  # Else it needs its mark.
            assert read(text.replace("\n", end).encode(encoding)) == [EASY]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("title", ["\u6570\u72ec", "\u4e00", "\u2500" * 9, "\u0421\u0443"])
def test_utf_16_that_begins_beyond_latin_1_is_told_to_add_its_mark(title, encoding, read):
    with pytest.raises(FormatError, match=r"line \d: .*UTF-16, save it with a byte-order mark"):
        read(f"{title}\n{grid()}".encode(encoding))
    assert read(f"\ufeff{title}\n{grid()}".encode(encoding)) == [EASY]


def test_many_puzzles_come_in_order(read):
    hard_grid = grid(rows=re.findall(".{9}", OTHER))
    for text in (
        f"{LINE}\n{OTHER}",
        f"{LINE} {OTHER}",
        grid() + hard_grid,
        f"{grid()}---------\n{hard_grid}",
        json.dumps([LINE, OTHER]),
        json.dumps([EASY.cells, HARD.cells]),
        f'{{"puzzle": "{LINE}"}}\n{{"puzzle": "{OTHER}"}}',
        f"[]{json.dumps(NUMBERS)}{json.dumps(HARD.cells)}",
    ):
        assert read(text) == [EASY, HARD]
    assert read(f"Grille n\N{DEGREE SIGN} 1\n{LINE}".encode("cp1252")) == [EASY]
    assert read(json.dumps([{"puzzle": LINE}, {"any key": SMALL}])) == [EASY, sudoku.parse(SMALL)]
    assert read(json.dumps([{"puzzle": LINE}] * 2000)) == [EASY] * 2000
    with pytest.raises(FormatError, match="more than one"):
        sudoku.parse(f"{LINE}\n{OTHER}")


@pytest.mark.parametrize(
    "symbols",
    [
        ".123456789ABCDEFG",
        "0123456789abcdefg",
        "*0123456789ABCDEF",
        "-ABCDEFGHIJKLMNOP",
        [str(n) for n in range(17)],
    ],
)
def test_large_grids_read_in_every_alphabet(symbols):
    cells = [symbols[digit] for digit in BIG.cells]
    between = " " if len(symbols[16]) > 1 else ""
    assert sudoku.parse(between.join(cells)) == BIG
    assert (
        sudoku.parse("\n".join(between.join(cells[i : i + 16]) for i in range(0, 256, 16))) == BIG
    )


def test_a_file_keeps_its_alphabet_when_a_puzzle_shows_only_part_of_it(read):
    lacking = Puzzle([0 if digit == 1 else digit for digit in BIG.cells])
    puzzles = [BIG, lacking, Puzzle([17 - digit for digit in sudoku.solve(BIG).cells])]
    assert (
        read("\n".join("".join(".0123456789ABCDEF"[d] for d in p.cells) for p in puzzles))
        == puzzles
    )


def test_a_solution_between_ordinary_lines_is_passed_over(read):
    assert read(f"{LINE}\n{SOLVED}\n{OTHER}\n") == [EASY, HARD]


def test_a_blank_row_is_not_a_rule():
    puzzle = Puzzle((0,) * 9 + EASY.cells[9:72] + (0,) * 9)
    rows = re.findall(".{9}", str(puzzle))
    for between, blank in [("", "-"), ("", "*"), (" ", "_"), (",", ""), ("\t", "")]:
        assert sudoku.parse(grid(between, blank, rows)) == puzzle
    assert sudoku.parse(".........\n" * 9) == Puzzle([0] * 81)


def test_the_caller_can_state_size_box_or_symbols(read):
    assert (
        sudoku.parse(LINE.translate(str.maketrans("123456789", "wordgameS")), symbols="WORDGAMEs")
        == EASY
    )
    assert sudoku.parse("." * 36, box=(3, 2)).box == (3, 2)
    unclear = "1..2..3..\n" * 9
    with pytest.raises(FormatError, match="either one 9x9 grid or 3x3 puzzles; state size="):
        read(unclear)
    assert [len(read(unclear, size=size)) for size in (3, 9)] == [9, 1]
    for options in (
        {"symbols": "aA12"},
        {"symbols": "abcd", "size": 9},
        {"box": (9, 9)},
        {"box": {1, 9}},
        {"size": 1},
    ):
        with pytest.raises(OptionsError):
            sudoku.parse(LINE, **options)


def test_bars_or_rules_show_the_box():
    assert sudoku.parse("1.|..|..\n" + "..|..|..\n" * 5).box == (3, 2)
    assert sudoku.parse("1.....\n......\n......\n\n" + "......\n" * 3).box == (3, 2)


DAMAGE = [
    (f"{LINE}\n{OTHER[:80]}", "line 2: 80 cells, but a 9x9 puzzle has 81"),
    (f"{LINE}\n\n{OTHER}1", "line 3: 82 cells"),
    (f"{LINE}\n{OTHER[:20]}", "line 2: the grid from line 2"),
    (f"{LINE}\n" + "." * 16, "line 2: looks like a puzzle that is cut short"),
    (f"1,{LINE}\n2,{ZEROS[:7]}", "line 2: looks like a puzzle that is cut short"),
    (f"{LINE[:80]},{SOLVED}", "line 1: 80 cells"),
    (f"{SMALL[:5]} {SMALL[5:]}\n{SMALL}", "line 1: looks like a puzzle with a space in it"),
    ("40350010624 3005030004006020000050160", "line 1: looks like a puzzle with a space in it"),
    (f"{LINE},{SOLVED}\n,{SOLVED}", "line 2: a solution without its puzzle"),
    (f"puzzle,solution\nn/a,{SOLVED}", "line 2: a solution without its puzzle"),
    (f"{OTHER},{SOLVED}", "line 1: the solution does not fit"),
    (f"0{SOLVED[1:]},{ZEROS}", "line 1: the solution does not fit"),
    (f"{ZEROS},0{SOLVED[1:]}", "line 1: the solution does not fit"),
    (f"{LINE}\n{SOLVED[:80]}.", "line 2: the solution does not fit"),
    (f"{str(BIG)[:70]} {str(BIG)[:74]}", "line 1: 70 cells"),
    (boxed().replace("-", "2", 1), "line 1: a border with digits"),
    ("100000200300004;1243342143122134", "line 1: 15 cells"),
    (f"#N/A,{LINE}\n2,{OTHER}", "line 1: a field holds the spreadsheet error #N/A"),
    ("NaN,,,,,,6,,2\n" + grid(",", "", ROWS[1:]), "line 1: 'NaN' at row 1, column 1"),
    (f"{LINE}\n4.30021E+78,8.64371E+80", "line 2: a spreadsheet has rounded"),
    (f"{LINE[:10]}Z{LINE[11:]}", "line 1: 'Z' at row 2, column 2 is neither"),
    (grid(rows=[*ROWS[:4], "12345678Z", *ROWS[5:]]), "line 5: 'Z' at row 5"),
    (grid(rows=[*ROWS[:4], ROWS[4][1:], *ROWS[5:]]), "line 5: a row of 8 cells"),
    (grid(rows=[ROWS[0][1:], *ROWS[1:]]), "line 1: a row of 8 cells"),
    (grid(rows=ROWS[:8]), "line 8: the grid from line 1 has 9 cells a row, but ends after 8"),
    (grid(rows=ROWS[:8]) + "\n" + grid() + "\n" + grid(), "line 1: .* one is missing"),
    (grid(rows=ROWS + ROWS[:1]), "one too many"),
    (grid(" ").replace("5", "55", 1), "'55' at row"),
    (f"{LINE} box=2x3", "boxes of 2x3 do not fit size 9"),
    (f"{LINE[:40]}\0{LINE[41:]}", "NUL"),
    ("." * 200_000, "longer than 100000"),
    ("", "found no puzzle"),
    ("Dear diary,\nno puzzles today.", "found no puzzle"),
    (json.dumps(NUMBERS, indent=1)[:-20], "line 9\\d: bad JSON"),
    (json.dumps([LINE])[:-1], "expected , or ]"),
    (json.dumps([*NUMBERS[:8], [1]]), "row 9 of 9 is not 9 cells"),
    (json.dumps([{"puzzle": LINE}, {"puzzle": "n/a"}]), "'n/a' is not a puzzle"),
    (json.dumps([{"puzzle": LINE}, {"puzzle": None}]), "null is not a puzzle"),
    (json.dumps({"puzzles": [LINE, None]}), "null is not a puzzle"),
    (json.dumps([{"puzzle": LINE}, {"puzzle": int(ZEROS)}]), "as a number loses"),
    (f'{{"puzzle": "{LINE}", "puzzle": "{OTHER}"}}', "same key twice"),
    ("[" * 50 + "]" * 50, "nested more than 32"),
    ("[" * 100_000, "bad JSON"),
    (json.dumps([0] * 200_000), "too many cells"),
    (f'<opensudoku>\n<game data="{ZEROS}"/>\n<game', "line 3: bad XML"),
    (f'<a><game data="{ZEROS}"/>\ngame data="{ZEROS}"/></a>', "line 2: a puzzle outside <game"),
    ("<opensudoku>\n<game/></opensudoku>", "line 2: 0 cells"),
    (f'<!DOCTYPE a [<!ENTITY p "{ZEROS}">]><a><game data="&p;"/></a>', "entities are not expanded"),
]


@pytest.mark.parametrize(("text", "message"), DAMAGE, ids=range(len(DAMAGE)))
def test_damage_raises_format_error_with_the_line_and_the_cause(text, message, read):
    with pytest.raises(FormatError, match=f"^puzzles: .*{message}"):
        read(text)


@pytest.mark.parametrize(("start", "limit"), [('{"a": "', 16), ('<a b="', 1)])
def test_a_value_past_the_limit_is_refused(start, limit, read):
    with pytest.raises(FormatError, match=f"than {limit} MB"):
        read(start + "x" * limit * 2_500_000)


@settings(max_examples=500)
@given(st.sampled_from(list(FORMS.values())), st.data())
def test_fuzzed_files_raise_nothing_but_format_error(read, text, data):
    content = bytearray(text.encode())
    scraps = st.sampled_from(
        [b"", b"\n", b",", b'"', b"|", b" ", b"[", b"0", b" box=0x0", b"\t"]
    ) | st.binary(max_size=3)
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.sampled_from([0, 1, 5, 50]))] = data.draw(scraps)
    try:
        puzzles = read(bytes(content))
    except FormatError:
        return
    assert puzzles == [Puzzle(puzzle.cells, puzzle.box) for puzzle in puzzles] != []


@pytest.mark.parametrize(
    "form", ["line", pytest.param("grid", marks=pytest.mark.slow), "opensudoku"]
)
def test_reading_streams_in_constant_memory(form, tmp_path):
    peaks = []
    for count in (300, 1500) if form == "grid" else (2000, 5000):
        sudoku.write([EASY] * count, tmp_path / "many", form)
        tracemalloc.start()
        assert sum(1 for _ in sudoku.read(tmp_path / "many")) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 200_000


@st.composite
def puzzles(draw):
    size = draw(st.sampled_from([3, 4, 5, 6, 9, 10, 12, 16, 25]))
    high = draw(st.sampled_from([high for high in range(1, size + 1) if size % high == 0]))
    rng, top = draw(st.randoms(use_true_random=True)), draw(st.integers(0, size))
    low, share = draw(st.integers(0, top)), draw(st.sampled_from([0.05, 0.5, 1]))
    cells = [rng.randint(low, top) * (rng.random() < share) for _ in range(size * size)]
    return Puzzle(cells, draw(st.sampled_from([None, (high, size // high)])))


@settings(max_examples=300)
@given(puzzles())
def test_str_is_one_line_that_parses_back(puzzle):
    assert "\n" not in str(puzzle)
    assert sudoku.parse(str(puzzle)) == puzzle


@pytest.mark.parametrize("name", ["a.txt", "a.ss", "a.opensudoku"])
def test_a_puzzle_and_its_solution_are_both_kept(name, tmp_path):
    sudoku.write(pair := [EASY, sudoku.solve(EASY)], tmp_path / name)
    assert list(sudoku.read(tmp_path / name)) == pair


def test_a_form_that_cannot_hold_the_puzzles_leaves_the_file_whole(tmp_path):
    sudoku.write(EASY, path := tmp_path / "a.SDK")
    for several, form in [([EASY, HARD], None), (BIG, None), (EASY, "pdf"), ([LINE], "line")]:
        with pytest.raises(OptionsError):
            sudoku.write(several, path, form)
    assert (path.read_text(), list(tmp_path.iterdir())) == (grid(), [path])
    with pytest.raises(FormatError, match=r"read\(\) takes a path"):
        sudoku.parse(path)


def resaved(path):
    text = path.read_text()
    for encoding, end in zip(ENCODINGS, itertools.cycle(["\r\n", "\n", "\r"])):
        yield text.replace("\n", end).encode(encoding)
    if not text.lstrip().startswith(("<", "{", "[\n")):
        yield f"My collection\n# a comment\n\n{text.swapcase()}\n\n".encode()


@needs_data
def test_every_reference_format_reads_as_its_index_says(read):
    for row in read_table("sudoku/formats/expected.tsv"):
        found = list(sudoku.read(path := DATA / "sudoku/formats" / row["file"]))
        assert (path.name, len(found), str(found[0])) == (
            path.name,
            int(row["count"]),
            row["first_puzzle"],
        )
        assert all(read(data) == found for data in resaved(path)), path.name


@needs_data
def test_every_reference_size_reads_and_solves_as_its_index_says(read):
    for row in read_table("sudoku/sizes/index.tsv"):
        box = tuple(map(int, row["box_rows_x_cols"].split("x")))
        options = {"box": box} if box[0] > box[1] else {}
        found = list(sudoku.read(path := DATA / "sudoku/sizes" / row["file"], **options))
        answers = [(puzzle.box, sudoku.count_solutions(puzzle)) for puzzle in found]
        assert answers == [(box, 1)] * int(row["count"]), path.name
        assert all(read(data, **options) == found for data in resaved(path)), path.name


@pytest.mark.parametrize("cells", [[0] * 81, [2] + [0] * 80, [23] * 625])
def test_a_latin_square_with_few_symbols_reads_back_as_a_grid(cells, tmp_path):
    pair = [Puzzle(cells, (1, math.isqrt(len(cells)))), sudoku.parse(SMALL)]
    sudoku.write(pair, tmp_path / "a", "grid")
    assert list(sudoku.read(tmp_path / "a")) == pair


def test_a_3x3_puzzle_is_not_taken_for_a_date():
    assert sudoku.parse("1221.21.2").cells == (1, 2, 2, 1, 0, 2, 1, 0, 2)
