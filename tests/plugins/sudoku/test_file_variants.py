"""X, jigsaw and killer puzzles in files."""

import json
import os
import shutil
import subprocess

import pytest

import gridkit
import gridkit_sudoku as sudoku
from gridkit import FormatError, OptionsError
from gridkit_sudoku import Puzzle
from tests.plugins.sudoku.samples import EASY
from tests.plugins.sudoku.test_file_forms import ipuz, ksudoku, mirrored
from tests.plugins.sudoku.test_files import LINE, NUMBERS

SOLO = shutil.which("sgt-solo", path=os.environ["PATH"] + os.pathsep + "/usr/games")
needs_solo = pytest.mark.skipif(SOLO is None, reason="needs sgt-solo, from sgt-puzzles")

LABELS = "111122333111222333112222333" + "444555666" * 3 + "777888999" * 3
DOMINOES = [(5, (cell, cell + 1)) for cell in range(0, 16, 2)]
X = Puzzle(EASY.cells, diagonals=True)
JIGSAW = Puzzle(EASY.cells, regions=LABELS)
KILLER = Puzzle(EASY.cells, cages=[(7, [0, 1]), (9, [8, 17])])
MIXED = Puzzle([1] + [0] * 15, diagonals=True, regions="aaabcabbccdbcddd", cages=DOMINOES[:2])
SMALL_KILLER = Puzzle([0] * 16, cages=DOMINOES)
STRIPES = Puzzle([0] * 81, regions=[cell // 9 for cell in range(81)])


@pytest.mark.parametrize("form", ["line", "grid", "json"])
def test_variants_read_back(form, tmp_path):
    puzzles = [X, JIGSAW, EASY, KILLER, MIXED, *[SMALL_KILLER] * 17, STRIPES]
    puzzles += [Puzzle([0] * 36, (3, 2), diagonals=True), Puzzle([0] * 256, diagonals=True)]
    sudoku.write(puzzles, tmp_path / "a", form)
    assert list(sudoku.read(tmp_path / "a")) == puzzles
    (tmp_path / "b").write_text("".join(f'{n},"{p}"\n' for n, p in enumerate(puzzles)))
    assert list(sudoku.read(tmp_path / "b")) == puzzles


@pytest.mark.parametrize(
    "puzzle",
    [
        EASY,
        X,
        JIGSAW,
        KILLER,
        MIXED,
        Puzzle([0] * 36, cages=[(3, [0, 1])]),
        Puzzle([0] * 36, (3, 2)),
        Puzzle([12] * 144, (1, 12)),
    ],
)
def test_ipuz_holds_one_puzzle_of_any_kind(puzzle, tmp_path):
    sudoku.write(puzzle, path := tmp_path / "a.ipuz")
    with pytest.raises(OptionsError, match="only one puzzle"):
        sudoku.write([puzzle, puzzle], path)
    assert list(sudoku.read(path)) == [puzzle]


@pytest.mark.parametrize("name", ["a.sdk", "a.sdm", "a.ss", "a.opensudoku"])
def test_a_form_that_cannot_hold_a_variant_refuses_it(name, tmp_path):
    for puzzle in (X, JIGSAW, KILLER):
        with pytest.raises(OptionsError, match=f'cannot hold .*variant="{puzzle.variant}"'):
            sudoku.write(puzzle, tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_a_solo_id_refuses_what_solo_cannot_play(tmp_path):
    scattered = Puzzle([0] * 16, regions="abcdbcdacdabdabc")
    singles = Puzzle([0] * 16, cages=[(2, [0]), (3, [1]), *DOMINOES[1:]])
    large = Puzzle([0] * 144, cages=[(13, (cell, cell + 1)) for cell in range(0, 144, 2)])
    tiny = Puzzle([0] * 9, regions="aaabbbccc", diagonals=True)
    for puzzle in (KILLER, scattered, Puzzle([0] * 25), singles, large, tiny):
        with pytest.raises(OptionsError, match="a Solo id"):
            sudoku.write(puzzle, tmp_path / "a", "solo")


def test_solo_ids_read_back(tmp_path):
    puzzles = [EASY, X, JIGSAW, SMALL_KILLER, STRIPES, Puzzle([0] * 35 + [6], (3, 2))]
    sudoku.write(puzzles, tmp_path / "a", "solo")
    assert list(sudoku.read(tmp_path / "a")) == puzzles
    assert (tmp_path / "a").read_text().splitlines()[-1] == "3x2:zi6"


def solo(*arguments, text=None):
    command = [SOLO, *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


@needs_solo
@pytest.mark.parametrize("kind", ["3x3xda", "9jda", "3x3kdb", "2x3", "3x2", "6jxk"])
def test_solos_puzzles_have_one_solution_and_are_written_as_solo_writes_them(kind, tmp_path):
    (path := tmp_path / "ids").write_text(ids := solo("--generate", 2, f"{kind}#1"))
    puzzles = list(sudoku.read(path))
    assert [sudoku.count_solutions(puzzle) for puzzle in puzzles] == [1, 1]
    sudoku.write(puzzles, path, "solo")
    assert path.read_text() == ids
    solo("--generate", 1, "--save", tmp_path / "game", f"{kind}#1")
    assert list(sudoku.read(tmp_path / "game0")) == puzzles[:1]


@needs_solo
def test_solo_opens_the_ids_that_gridkit_writes(tmp_path):
    sudoku.write([X, JIGSAW, SMALL_KILLER, STRIPES], tmp_path / "a", "solo")
    assert solo("--print", "1x1", text=(tmp_path / "a").read_text()).count("showpage") == 4


def cliques(puzzle):
    return "".join(
        f"<clique>{' '.join(map(str, mirrored(unit)))}</clique>" for unit in puzzle.units
    )


def custom(inside, puzzle=EASY):
    return ksudoku(f'<graph order="{puzzle.size}" type="custom">{inside}</graph>', puzzle.cells)


def record(**fields):
    return json.dumps({"grid": NUMBERS} | fields)


CAGES = '<cage operator="4" value="7">0 9</cage><cage operator="4" value="9">72 73</cage>'
NAMED = [{"sum": 7, "cells": ["r1c1", "r1c2"]}, {"value": "9", "cells": ["R1C9", "R2C9"]}]
FORMS = [
    (f"{LINE} VARIANT=X", X),
    (f"{LINE} {LABELS}", JIGSAW),
    (f"{LINE};{LABELS.translate(str.maketrans('123456789', 'ABCDEFGHI'))}", JIGSAW),
    ("1,2x2k:p,abbba____________,5a5a5a5a5a5a5a5a,easy", SMALL_KILLER),
    ("solo.html#2x2k%3Ap%2Cabbba____________%2C5a5a5a5a5a5a5a5a", SMALL_KILLER),
    ("9j:zzzc,zzv" + "_" * 72, STRIPES),
    ("SumoCueV1" + "".join(map("={}J{}".format, EASY.cells, LABELS)), JIGSAW),
    (
        "3x3:d:k:1792:1792:" + "".join(f"{n}:" for n in range(2, 81)),
        Puzzle([0] * 81, diagonals=True, cages=[(7, [0, 1])]),
    ),
    (custom(cliques(X)), X),
    (custom(cliques(JIGSAW)), JIGSAW),
    (custom('<sudokugroups at="0" withblocks="1"/>' + CAGES), KILLER),
    (record(main_diagonals=True, anti_king=False), X),
    (record(variant="Sudoku X"), X),
    (record(regions=LABELS), JIGSAW),
    (record(regions=[[int(n) for n in LABELS[i : i + 9]] for i in range(0, 81, 9)]), JIGSAW),
    (record(regions=JIGSAW.regions), JIGSAW),
    (record(regions=EASY.units[18:]), EASY),
    (record(cages=KILLER.cages), KILLER),
    (record(cages=NAMED), KILLER),
    (record(cages=[[7, [[0, 0], [0, 1]]], [9, [{"row": 0, "col": 8}, [1, 8]]]]), KILLER),
    (json.dumps({"cages": DOMINOES}), SMALL_KILLER),
    (ipuz(cages=[{"rect": [1, 1, 2, 1], "value": 7}, {"rect": [9, 1, 9, 2], "value": 9}]), KILLER),
]


@pytest.mark.parametrize(("text", "puzzle"), FORMS, ids=range(len(FORMS)))
def test_other_programs_variants_keep_their_rules(text, puzzle):
    assert sudoku.parse(text) == puzzle


SAVE = "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nGAME    :4:{}\nCPARAMS :3:2x2\n"
REFUSALS = [
    (f"{LINE} varient=x", "looks like a variant's note, damaged"),
    (f"{LINE} VARIENT=X", "looks like a variant's note, damaged"),
    (ipuz(kind=["http://ipuz.org/sudoku+diagonalsudoku#1"]), "cannot play"),
    (str(KILLER).replace("/", " /"), "looks like a variant's note, damaged"),
    (f"{LINE} variant=windoku", "no variant 'windoku'"),
    (f"{LINE}\nregions={LABELS}", "must stand on their puzzle's line"),
    (f"puzzle,cages\n{LINE},7=A1+A2", 'line 2: a killer needs "cages"'),
    (f'<a><puzzle>{LINE}</puzzle><cage sum="7"/></a>', "<cage> is a variant's rule"),
    ("3x3#123456", "a Solo seed"),
    ("3x3:zzzb", "80 cells, not 81"),
    ("3x3k:zzzc", "has 2 commas, not 0"),
    ("3x3:zzz-c", "cannot hold '-'"),
    ("9j:zzzc,aaa", "outlines .* do not fit"),
    ("2x2k:p,abbba____________,p", "has 0 sums"),
    ("3x3:zzzc\n3x3;6_2b7_3_5c3a2a5_8i7e9_7b5c4b7_8_9a9g", "line 2: looks like a puzzle's id"),
    (SAVE.format("Keen") + "DESC    :1:p\n", "Tatham's Keen, not of Solo"),
    (SAVE.format("Solo") + "DESC    :2:p\n", "DESC is damaged"),
    ("SumoCueV1=12J0+0J0", "has cages"),
    ("3x3::k:1792:1792:", "must have 81 numbers"),
    (custom(cliques(EASY) + "<clique>10 11 12 19 20 21 28 29 30</clique>"), "has 10 regions"),
    (custom(cliques(EASY) + '<cage operator="3" value="7">0 1</cage>'), "not a sum"),
    (record(anti_knight=True), "the rule 'anti_knight'"),
    (record(**{"diagonal+": True}), "one diagonal"),
    (record(type="killer"), 'a killer needs "cages"'),
    (record(cages=[[7, [[1, 1], [1, 2]]]]), "either from 0 or from 1"),
    (record(cages=[[7, ["r1c1", "r1c10"]]]), "off a grid"),
    (record(cages=[{"value": 6, "operator": "*", "cells": [0, 1]}]), "must be a sum"),
    (ipuz(kind=["http://ipuz.org/sudoku/hypersudoku#1"]), "cannot play"),
    (ipuz(kind=["http://ipuz.org/sudoku/killersudoku#1"]), 'needs "cages"'),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_rule_that_cannot_be_kept_is_refused_and_not_dropped(text, message):
    with pytest.raises(FormatError, match=message):
        sudoku.parse(text)


def test_a_variant_must_have_the_size_that_was_asked():
    for text in (str(X), "3x3x:zzzc"):
        with pytest.raises(FormatError, match="size 9, but size 4 was asked"):
            sudoku.parse(text, size=4)


def test_a_file_provides_the_variant_that_was_asked(tmp_path):
    puzzles = [sudoku.generate(6, seed=1, variant=name) for name in (None, "x", "jigsaw")]
    sudoku.write([EASY, *puzzles], path := tmp_path / "bank")
    for puzzle in puzzles:
        game = gridkit.create("sudoku", provider=path, size=6, variant=puzzle.variant)
        assert game.rules.puzzle == puzzle
    with pytest.raises(OptionsError, match="no puzzle of size 9 that is killer"):
        gridkit.create("sudoku", provider=path, variant="killer")
