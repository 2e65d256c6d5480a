"""Tables, literals, other programs' files, and what is packed."""

import base64
import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import pprint
import random
import re
import tarfile
import threading
import zipfile

import pytest

import gridkit
import gridkit_sudoku as sudoku
from gridkit import FormatError, OptionsError
from gridkit_sudoku import Puzzle
from tests.plugins.sudoku.samples import EASY, HARD, SMALL
from tests.plugins.sudoku.test_files import LINE, NUMBERS, OTHER, ROWS, SOLVED, ZEROS, boxed, grid
from tests.reference import DATA, needs_data, read_table

ANSWER = [[int(digit) for digit in row] for row in re.findall(".{9}", SOLVED)]
PLAYED = [ANSWER[0], *NUMBERS[1:]]
TRIPLES = [(r, c, n) for r, row in enumerate(NUMBERS) for c, n in enumerate(row) if n]
PAIRS = list(zip(LINE, SOLVED, strict=True))


def table(rows=NUMBERS, between=",", blank="", header=None, labels=None, ends=("", "")):
    rows = [[cell or blank for cell in row] for row in rows]
    if labels:
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    if header:
        rows = [[""] * bool(labels) + list(header), *rows]
    return "".join(between.join(map(str, row)).join(ends) + "\n" for row in rows)


def markdown(**options):
    first, *rest = table(between=" | ", blank=" ", ends=("| ", " |"), **options).splitlines(True)
    return "".join([first, "|:-:" * (first.count("|") - 1) + "|\n", *rest])


def opensudoku(version, given, open_cell):
    data = "".join(given.format(n) if n else open_cell for n in EASY.cells)
    return f'<opensudoku><game data="version: {version}&#10;{data}"/></opensudoku>'


def mirrored(cells):
    """KSudoku counts down the columns."""
    return [cell % 9 * 9 + cell // 9 for cell in cells]


def ksudoku(graph, cells=EASY.cells):
    values = "".join("_bcdefghij"[digit] for digit in map(cells.__getitem__, mirrored(range(81))))
    return f"<ksudoku><game><puzzle>{graph}<values>{values}</values></puzzle></game></ksudoku>"


def ipuz(**fields):
    return json.dumps({"kind": ["http://ipuz.org/sudoku#1"], "puzzle": NUMBERS} | fields)


ONE_TO_NINE = range(1, 10)
FORMS = {
    "labels": table(header=ONE_TO_NINE, labels=ONE_TO_NINE),
    "labels from 0": table(blank="0", header=range(9), labels=range(9)),
    "header alone": table(blank="0", header=range(9)),
    "header from 1": table(header=ONE_TO_NINE),
    "labels alone": table(labels=ONE_TO_NINE),
    "labels that count down": table(labels="987654321"),
    "lettered": table(between="\t", header="ABCDEFGHI", labels=ONE_TO_NINE),
    "named rows": table(header=[f"c{n}" for n in ONE_TO_NINE], labels=[f"r{n}" for n in range(9)]),
    "an id on each row": table([[7, r, *row] for r, row in enumerate(NUMBERS, 1)]),
    "an id before the header": table([[7, *r] for r in [[f"c{n}" for n in range(9)], *NUMBERS]]),
    "printed frame": table(between="  ", blank="NaN", header=range(9), labels=range(9)),
    "labelled groups": "  123 456 789\n"
    + "".join(f"{n} {row[:3]} {row[3:6]} {row[6:]}\n" for n, row in enumerate(ROWS, 1)),
    "row names": "".join(f"Row {n}: {row}\n" for n, row in enumerate(ROWS, 1)),
    "away from the corner": ",,,,,,,,,\n" + table(ends=(",", "")),
    "empty rows below": table() + ",,,,,,,,\n" * 2,
    "spacers": "".join(
        ",,".join(",".join(row[i : i + 3]) for i in (0, 3, 6)).replace(".", "")
        + "\n"
        + ",,,,,,,,,,\n" * (n in (2, 5))
        for n, row in enumerate(ROWS)
    ),
    "bars for commas": table(between="|"),
    "commas in boxes": "".join(
        " ".join(",".join(row[i : i + 3]) for i in (0, 3, 6)) + "\n" for row in ROWS
    ),
    "decimal commas": table([[f"{n},0" for n in row] for row in NUMBERS], ";"),
    "latex": table(between=" & ", ends=("", r" \\")),
    "markdown": markdown(),
    "markdown, empty header": markdown(header=" " * 9),
    "markdown, labels": markdown(header=range(9), labels="ABCDEFGHI"),
    "html": f"<table>{table(between='</td><td>', ends=('<tr><td>', '</td></tr>'))}</table>",
    **{f"blank {b}": table(between=" ", blank=b) for b in ("-1", "nan", "None", "<NA>", "e", "□")},
    "spaces between bars": boxed().replace("| ", "|").replace(" |", "|").replace(".", " "),
    "spaces, inner bars": "".join(f"{r[:3]}|{r[3:6]}|{r[6:]}\n".replace(".", " ") for r in ROWS),
    "spaces alone": grid("", " "),
    "spaces on a line": LINE.replace(".", " "),
    "autocorrected": grid().replace("...", "\N{HORIZONTAL ELLIPSIS}"),
    "thirds of rows": " ".join(re.findall("...", LINE)),
    "a cell a line": "\n".join(ZEROS),
    "savetxt": table([[f"{n:.18e}" for n in row] for row in NUMBERS], " "),
    "counts": f"00001\n9 9\n3\n{grid(' ')}",
    "one word": f"CollectedGrids240301\n{'-' * 36} 1 {'-' * 36}\n{LINE}",
    "list in a title": f"Puzzle (1, 2, 3)\n{grid()}",
    "exponent": f"1,{LINE},2.5E+00",
    "hash of digits": f"0123456789012345678901234567890a {LINE}",
    "saved beneath": f"{grid()}Saved game\n{table(PLAYED, '', '.')}",
    "cell columns": f"12345,{','.join(ZEROS)},easy",
    "cell columns, an id": f"1,{','.join(ZEROS)}",
    "cell columns, a header": f",{','.join(map(str, range(81)))}\n0,{','.join(ZEROS)}",
    "cell columns, solution": f"{';'.join(ZEROS)};{SOLVED}",
    "cell columns twice": " ".join(f"1{ZEROS}{SOLVED}"),
    "triples": table(TRIPLES, " ", "0"),
    "triples from 1": "y,value,x\n" + table([(r + 1, n, c + 1) for r, c, n in TRIPLES]),
    "clauses": "".join(f"{r + 1}{c + 1}{n} 0\n" for r, c, n in TRIPLES),
    "python triples": str({(r, c): n for r, c, n in TRIPLES}),
    "python": f"puzzle = {pprint.pformat(NUMBERS)}\nsolution = {ANSWER}\nprint(puzzle)",
    "python rows": "\n".join(map(str, NUMBERS)),
    "python None": str([[n or None for n in row] for row in NUMBERS]),
    "python strings": pprint.pformat([list(row) for row in ROWS]),
    "python text rows": f"rows = {ROWS}",
    "python flat": pprint.pformat(EASY.cells),
    "python dict": str({"puzzle": NUMBERS, "saved": PLAYED, "rated": None}),
    "numpy": "[" + table(between=". ", blank="0", ends=(" [", ".]")).strip() + "]",
    "numpy scalars": re.sub(r"\d", r"np.int64(\g<0>)", str(NUMBERS)),
    "c": "int grid[9][9] = {\n" + table(blank="0", ends=("  {", "},  // row")) + "};",
    "matlab": "A = [" + table(between=" ", blank="0", ends=("", ";")) + "];",
    "cells in brackets": table(between="][", blank=" ", ends="[]"),
    "fenced": f"Here it is:\n```json\n{ipuz(saved=PLAYED)}\n```\n",
    "json in progress": json.dumps({"initial": NUMBERS, "board": PLAYED}),
    "json mask": json.dumps({"board": PLAYED, "fixed": [[n > 0 for n in r] for r in NUMBERS]}),
    "json cells": json.dumps([{"value": int(s), "given": n != "."} for n, s in PAIRS]),
    "json triples": json.dumps([{"row": r, "col": c, "value": n} for r, c, n in TRIPLES]),
    "json records": json.dumps([dict(enumerate(row)) for row in NUMBERS]),
    "json named rows": json.dumps({f"row{n}": row for n, row in enumerate(NUMBERS)}),
    "json pair": json.dumps([NUMBERS, ANSWER]),
    "json empty sums": json.dumps({"puzzle": LINE, "sums": " "}),
    "json long note": json.dumps({"puzzle": LINE, "about": "x" * 100_001, "note": "." * 40}),
    "ipuz": ipuz(saved=PLAYED, solution=ANSWER),
    "ipuz, wrapped": f"ipuz({ipuz(puzzle=[[{'given': n} for n in row] for row in NUMBERS])})",
    "hodoku": f":0000:x:43+{SOLVED[2]}+{SOLVED[3]}{LINE[4:]}:511::",
    "sudocue": table([[n or f"u{s}" for n, s in zip(NUMBERS[0], ANSWER[0], strict=True)]], " ")
    + table(NUMBERS[1:], " ", "159"),
    "tagged": "".join("c159" if n == "." else f"g{n}" for n in LINE),
    "size before a line": f"3x3:{ZEROS}",
    "opensudoku 2": opensudoku(2, "{}|0|0|", "5|12||1|"),
    "opensudoku 4": opensudoku(4, "{}|0|0|0|", "5|12|0|1|"),
    "opensudoku 5": opensudoku(5, "{}|0|0|0|0|", "5|12|0|3|1|").replace("data", "cells_data"),
    "ksudoku": ksudoku('<graph order="9" type="sudoku"/>'),
    "xml text": f"<a><puzzle>{LINE}</puzzle><solution>{SOLVED}</solution></a>",
    "xml rows": "<a>" + "".join(f"<row>{row}</row>" for row in ROWS) + "</a>",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_gives_its_puzzle_and_nothing_else(text, read):
    assert sudoku.parse(text) == EASY
    assert read(text.replace("\n", "\r\n").encode("utf-16")) == [EASY]


def test_labelled_tables_may_follow_one_another(read):
    hard = [HARD.cells[i : i + 9] for i in range(0, 81, 9)]
    assert read(table([*NUMBERS, *hard], header=range(9), labels=range(18))) == [EASY, HARD]
    assert read("".join(table(rows, header=range(9)) for rows in (NUMBERS, hard))) == [EASY, HARD]
    assert read(f"1,{','.join(LINE)}\n2,{','.join(OTHER)}") == [EASY, HARD]


def test_cells_in_brackets_may_begin_with_a_blank():
    hard = [HARD.cells[i : i + 9] for i in range(0, 81, 9)]
    assert sudoku.parse(table(hard, "][", " ", ends="[]")) == HARD


def test_bars_and_odd_blanks_are_not_labels():
    assert str(sudoku.parse("23!--\n--!--\n=====\n-1!2-\n3-!1-")) == "23.......12.3.1."
    text = ";2;3;NaN;NaN\n;NaN;NaN;NaN;NaN\n;NaN;1;2;NaN\n;3;NaN;1;NaN\n"
    assert str(sudoku.parse(text + ";2;3;4;1\n;1;4;3;2\n;4;1;2;3\n;3;2;1;4")) == "23.......12.3.1."


def test_a_first_row_of_1_to_9_is_no_header_if_the_grid_needs_it():
    names = {digit: n for n, digit in enumerate(ANSWER[0], 1)}
    rows = [[names.get(digit, 0) for digit in row] for row in PLAYED]
    assert sudoku.parse(table(rows)).cells[:10] == (*ONE_TO_NINE, names[9])


def test_a_boxed_grid_has_no_labels_even_if_its_first_column_counts(tmp_path):
    puzzles = [EASY, Puzzle([cell // 9 + 1 for cell in range(81)])]
    sudoku.write(puzzles, tmp_path / "a", "grid")
    assert list(sudoku.read(tmp_path / "a")) == puzzles


def test_triples_of_small_numbers_are_not_3x3_grids(read):
    four = Puzzle([1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 2, 0, 3, 0])
    givens = [(cell // 4, cell % 4, digit) for cell, digit in enumerate(four.cells) if digit]
    assert sudoku.count_solutions(four) == 1
    assert read(table(givens, " ", "0")) == [four]
    assert [puzzle.size for puzzle in read("1 2 3\n2 3 1\n3 1 2\n" * 2)] == [3, 3]


def test_stating_the_size_lets_triples_have_several_solutions():
    assert sudoku.parse(table(TRIPLES[:5], " ", "0"), size=9).cells[:9] == EASY.cells[:9]


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


SPARSE = [[1, *[0] * 8], *[[0] * 9] * 7, [*[0] * 8, 2]]
REFUSALS = [
    (table(SPARSE, header=" " * 9, labels=" " * 9), "either a 10x10 .* or a 9x9 grid from line 2"),
    (table(header=ONE_TO_NINE, labels="123456780"), "either a 10x10 grid .* or a smaller one"),
    (table([row[:8] for row in NUMBERS], labels=ONE_TO_NINE), "or a smaller one with labels"),
    (table(header=range(9), labels=range(9)).replace(",9,", ",Z,", 1), "'Z' at row 2, column 1"),
    (table(blank="-1").replace("-1", "0", 1), "a blank only in a grid that has no other"),
    (",".join(f"0{'0' * 80}1"), "82 cells, and no 81 in a row are a puzzle"),
    (f"{','.join(LINE)}\n{','.join(OTHER)},5", "line 2: 82 fields, but line 1 has 81"),
    (",".join(OTHER + SOLVED), "the solution does not fit"),
    (table(TRIPLES[:9], " ", "0"), "9 triples make no puzzle with one solution"),
    (table(TRIPLES * 2, " ", "0"), "has a cell twice"),
    ("\n".join(ZEROS[:80]), "80 cells, one a line"),
    (LINE.replace(".", " ")[:-4], "if spaces are blanks"),
    (str(int(OTHER.replace(".", "0"))), "lost its leading zeros"),
    ("[[4 3 0 ... 1 8 5]\n [9 0 0 ... 0 0 4]]", "NumPy or pandas left cells out"),
    (json.dumps(dict(enumerate(NUMBERS))), "either rows or, as pandas writes them, columns"),
    (json.dumps({"grid": NUMBERS, "fixed": [1] * 80}), "80 flags"),
    (json.dumps({"a": LINE, "b": SOLVED[:80] + "."}), "the solution does not fit"),
    (ipuz(kind=["http://ipuz.org/crossword#1"]), "of the kind crossword"),
    (ipuz(puzzle=NUMBERS[:8]), "a square list of rows"),
    (f":0000:x:+4{LINE}:::", "82 cells, but a 9x9 puzzle has 81"),
    (opensudoku(6, "{}|0|0|", "0|0|1|"), "version 6"),
    (opensudoku(4, "{}|0|0|", "0|0|1|"), "not 81 cells of 4 fields"),
    (ksudoku('<graph order="9" type="roxdoku"/>'), "KSudoku roxdoku"),
    ("<a>" * 200, "XML nested more than 100"),
    (b"\x89PNG\r\n\x1a\n\0\0", "a PNG image"),
    (b"\xff\xd8\xff\xe0\0", "a JPEG image"),
    (b"%PDF-1.7\n", "a PDF document"),
    (pickle.dumps(NUMBERS), "a Python pickle"),
    (zipped(**{"xl/workbook.xml": ""}), "an Excel workbook; save it as CSV"),
    ('<?xml version="1.0"?>\n<svg/>', "an SVG image"),
    ("<!DOCTYPE html><p>", "a web page"),
    (gzip.compress(LINE.encode())[:-9], "compressed data is damaged"),
    (zipped(a=LINE, b=OTHER[:80]), "b: line 1: 80 cells"),
    (gzip.compress(zipped(a=LINE)), "a zip archive inside another"),
    (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"")))), "nested more than 3"),
]


@pytest.mark.parametrize(("data", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_refusal_names_its_cause(data, message, read):
    with pytest.raises(FormatError, match=f"^puzzles: .*{message}"):
        read(data)


def test_a_line_may_have_exactly_100000_characters(read):
    for end in ("", "\n", "\r\n"):
        assert read(f"{LINE}\n{'#' * 100_000}{end}") == [EASY]
        with pytest.raises(FormatError, match="line 2: longer than 100000"):
            read(f"{LINE}\n{'#' * 100_001}{end}")


def tarred(data):
    file, entry = io.BytesIO(), tarfile.TarInfo("puzzles.txt")
    entry.size = len(data)
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, tarred, lambda data: zipped(a=data)]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_compressed_file_is_read_unless_it_expands_too_far(pack, read):
    assert read(pack(f"{LINE}\n{OTHER}\n".encode() * 2500)) == [EASY, HARD] * 2500
    with pytest.raises(FormatError, match="expands to more than 200 times its size"):
        read(pack((b"#" * 999 + b"\n") * 4000))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_may_expand_as_far_as_a_file(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    noise = base64.encodebytes(random.Random(0).randbytes(6000)).replace(b"\n", b"\n#")
    data = gzip.compress(b"#" + noise + (b"#" * 999 + b"\n") * 600 + LINE.encode())
    threading.Thread(target=path.write_bytes, args=[data], daemon=True).start()
    assert list(sudoku.read(path)) == [EASY]


def test_an_archive_gives_its_files_in_turn_without_their_solutions(read):
    data = zipped(README="1 2 3", first=LINE, second=SOLVED, empty="", third=OTHER)
    assert read(data) == [EASY, HARD]


def test_what_numpy_saves_or_prints_is_read(read):
    numpy = pytest.importorskip("numpy")

    def saved(save, *arrays):
        save(file := io.BytesIO(), *arrays)
        return file.getvalue()

    one, both = numpy.array(NUMBERS), numpy.array([EASY.cells, HARD.cells])
    with_nan = numpy.where(one, one, numpy.nan)
    for array in (one, with_nan, one.astype(">i2"), numpy.asfortranarray(one), one.ravel()):
        for data in (
            saved(numpy.save, array),
            saved(numpy.savetxt, array),
            str(array),
            repr(array),
        ):
            assert read(data) == [EASY]
    for array in (both, both.reshape(2, 9, 9)):
        assert read(saved(numpy.save, array)) == read(str(array)) == [EASY, HARD]
    assert read(saved(numpy.savez_compressed, one, ANSWER)) == [EASY]
    for data, message in [
        (saved(numpy.save, one)[:-1], "cut short"),
        (saved(numpy.save, one + 9), "grid 1: '13' at row 1"),
        (saved(numpy.save, both[:, :80]), r"shape \(2, 80\)"),
        (saved(numpy.save, numpy.asfortranarray(both)), "Fortran order"),
        (saved(numpy.save, numpy.array(ROWS)), "not an array of numbers"),
    ]:
        with pytest.raises(FormatError, match=message):
            read(data)


def outcome(read, text, **options):
    try:
        return read(text, **options)
    except FormatError as error:
        return str(error).partition(" is neither")[0]


def test_lines_read_in_bulk_are_read_as_they_are_one_by_one(read):
    rng = random.Random(0)
    fields = [LINE, ZEROS, OTHER, SOLVED, LINE.replace(".", "-"), SOLVED[:80] + ".", "." * 81]
    fields += ["7", "2.5", "easy", "ED=1.2/1.2", "# note", "box=3x3", "variant=x", "1E+20", ""]
    for _ in range(250):
        lines = (rng.choice(" ,;:\t").join(rng.choices(fields, k=rng.randint(1, 3))) for _ in "ab")
        text = "\n".join(lines)
        # Stating the symbols turns batches off.
        assert outcome(read, text) == outcome(read, text, symbols="123456789"), text


def test_an_error_after_many_lines_names_its_line(read):
    with pytest.raises(FormatError, match="line 1021: the solution does not fit"):
        read(f"{LINE},{SOLVED}\n" * 1000 + "\n" * 20 + f"{OTHER},{SOLVED}\n")


def test_a_seed_picks_the_puzzle_from_a_file_that_it_did_in_release_1_0(tmp_path):
    rng = random.Random(0)
    renamed = (str.maketrans("123456789", "".join(rng.sample("123456789", 9))) for _ in range(600))
    lines = [LINE.translate(names) for names in renamed]
    (path := tmp_path / "bank").write_text("\n".join([*lines[:300], SMALL, *lines[300:]]))
    games = (gridkit.create("sudoku", provider=path, seed=seed) for seed in range(3))
    assert [lines.index(str(game.rules.puzzle)) for game in games] == [410, 160, 108]


def test_sdm_and_ss_are_written_as_their_programs_write_them(tmp_path):
    sudoku.write([EASY, EASY], tmp_path / "a.sdm")
    sudoku.write(EASY, tmp_path / "a.ss")
    assert (tmp_path / "a.sdm").read_text() == f"{ZEROS}\n{ZEROS}\n"
    lines = (tmp_path / "a.ss").read_text().splitlines()
    assert (len(lines), lines[0], lines[3], lines[7]) == (11, "43.|...|185", "-" * 11, "-" * 11)


@pytest.mark.parametrize("name", ["a.sdm", "a.ss", "a.json", "a.csv", "a.gz", "a.ss.xz", "a.bz2"])
def test_each_suffix_keeps_any_classic_puzzles(name, tmp_path):
    puzzles = [EASY, sudoku.solve(EASY), sudoku.parse(SMALL), Puzzle([1] + [0] * 35, (3, 2))]
    sudoku.write(puzzles, tmp_path / name)
    assert list(sudoku.read(tmp_path / name)) == puzzles


def test_a_suffix_tells_the_truth_about_the_file(tmp_path):
    sudoku.write(EASY, tmp_path / "a.json.gz")
    assert json.loads(gzip.decompress((tmp_path / "a.json.gz").read_bytes())) == [{"puzzle": LINE}]
    for name in ("a.pdf", "a.PNG", "a.xlsx", "a.pdf.gz"):
        with pytest.raises(OptionsError, match=r"makes no \.(pdf|png|xlsx) files"):
            sudoku.write(EASY, tmp_path / name)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("name", ["a.txt", "a.gz"])
def test_write_spares_a_file_that_is_read_only_or_when_interrupted(name, tmp_path):
    def interrupted():
        yield HARD
        raise KeyboardInterrupt

    sudoku.write(EASY, path := tmp_path / name)
    with pytest.raises(KeyboardInterrupt):
        sudoku.write(interrupted(), path)
    path.chmod(0o444)
    with pytest.raises(PermissionError):
        sudoku.write(HARD, path)
    assert (list(sudoku.read(path)), list(tmp_path.iterdir())) == ([EASY], [path])


@needs_data
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_typed_file_reads_as_its_index_says_however_it_is_saved(end, read):
    for row in read_table("sudoku/typed/index.tsv"):
        data = (DATA / "sudoku/typed" / row["file"]).read_bytes()
        copies = [data, gzip.compress(data)]
        if not row["file"].endswith((".gz", ".xlsx")):
            text = data.decode().replace("\r\n", "\n").replace("\n", end)
            copies += [text.encode("utf-16"), (text + end * 2).encode("utf-8-sig")]
        for copy in copies:
            found = outcome(read, copy)
            if row["must_be"] == "right" or not isinstance(found, str):
                expected = int(row["puzzles"]), row["first"]
                assert (len(found), str(found[0])) == expected, (row["file"], found)


@pytest.mark.slow
def test_one_damaged_character_is_refused_or_changes_at_most_one_cell(read):
    rng, misread = random.Random(0), []
    texts = [text for text in FORMS.values() if len(text) < 5000]
    for text in texts * 40:
        at = rng.randrange(len(text))
        scrap = rng.choice(["", *'0123456789.,;:|-+ \t\n"[]{}#=/xeZ<\0é'])
        found = outcome(read, damaged := text[:at] + scrap + text[at + rng.randrange(2) :])
        if not isinstance(found, str):
            changed = sum(a != b for a, b in zip(found[0].cells, EASY.cells, strict=False))
            misread += [damaged] * (len(found) > 1 or changed > 1)
    assert len(misread) < 0.007 * 40 * len(texts)


@pytest.mark.slow
@pytest.mark.parametrize("pack", PACKERS)
def test_a_damaged_archive_raises_nothing_but_format_error(pack, read):
    rng, data = random.Random(0), pack(f"{LINE}\n{OTHER}\n".encode())
    refused = 0
    for at in range(len(data)):
        refused += isinstance(outcome(read, data[:at] + rng.randbytes(1) + data[at + 1 :]), str)
        refused += isinstance(outcome(read, data[:at]), str)
    assert refused > len(data)
