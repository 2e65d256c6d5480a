"""Regions and cages that stand beside the givens, and other layouts that people bring."""

import json
import pprint
import random
import re
import string

import pytest

import gridkit_sudoku as sudoku
from gridkit import FormatError
from gridkit_sudoku import Puzzle
from tests.plugins.sudoku.samples import EASY, HARD
from tests.plugins.sudoku.test_file_forms import NUMBERS, PAIRS, TRIPLES, outcome
from tests.plugins.sudoku.test_files import LINE, OTHER, SOLVED, ZEROS, grid, resaved
from tests.reference import DATA, needs_data, read_table

JIGSAWS = [sudoku.generate(size, seed=1, variant="jigsaw") for size in (4, 6, 9)]
KILLERS = [sudoku.generate(size, seed=1, variant="killer") for size in (4, 6, 9)]
LETTERS = string.ascii_lowercase + string.ascii_uppercase


def rows(cells):
    size = round(len(cells) ** 0.5)
    return [list(cells[start : start + size]) for start in range(0, len(cells), size)]


def table(cells, between=" ", blank="0"):
    lines = (between.join(str(blank if c == 0 else c) for c in row) for row in rows(cells))
    return "\n".join(lines) + "\n"


def labels(groups, names=range(1, 99)):
    owner = {cell: str(name) for name, group in zip(names, groups, strict=False) for cell in group}
    return [owner[cell] for cell in sorted(owner)]


def line(puzzle):
    return str(puzzle).split()[0]


def cell_objects(p, has_place=False, **keys):
    cells = [{"value": digit or None} for digit in p.cells]
    for index, cell in enumerate(cells):
        cell |= {key: values[index] for key, values in keys.items()}
        cell |= {"row": index // p.size, "col": index % p.size} if has_place else {}
    return cells


def jigsaw_forms(p):
    digits, letters = labels(p.regions), labels(p.regions, string.ascii_uppercase)
    from_zero, solution = labels(p.regions, range(99)), sudoku.solve(p).cells
    givens, places = table(p.cells), [[divmod(c, p.size) for c in r] for r in p.regions]
    return {
        "second grid": f"{p.size}\n{givens}\n{table(digits)}",
        "no gap": f"{p.size} {p.size}\n{table(p.cells, blank='-')}{table(digits)}",
        "from 0": f"{givens}\n{table(from_zero)}",
        "letters": f"{table(p.cells, '', '.')}\nIrregular\n{table(letters, '')}",
        "csv": f"{table(p.cells, ',', '')}\nRegions:\n{table(letters, ',')}",
        "regions first": f"{table(digits)}\n{givens}",
        "solution between": f"{givens}\n{table(solution)}\n{table(digits)}",
        "solution last": f"{givens}\n{table(digits)}\n{table(solution)}",
        "field": f"puzzle,regions\n{line(p)},{''.join(letters)}",
        "field from 0": f"{line(p)};{''.join(from_zero)};{line(sudoku.solve(p))}",
        "next line": f"{line(p)}\n{''.join(digits)}",
        "next line from 0": f"{line(p)}\n{''.join(from_zero)}",
        "json, any key": json.dumps({"layout": rows(digits), "board": rows(p.cells)}),
        "json text": json.dumps({"a": {"problem": givens + table(digits)}}),
        "json text rows": json.dumps({"grid": line(p), "regions": table(letters, "").split()}),
        "json pair": json.dumps([rows(p.cells), rows(digits)]),
        "json inner": json.dumps({"grid": line(p), "rules": {"regions": p.regions}}),
        "json any inner": json.dumps({"grid": line(p), "meta": {"regions": places}}),
        "json lists, any key": json.dumps({"grid": line(p), "blocks": p.regions}),
        "json pairs, any key": json.dumps({"grid": line(p), "shapes": places}),
        "json named": json.dumps({"grid": line(p), "regions": dict(enumerate(places))}),
        "json objects": json.dumps({"grid": line(p), "regions": [{"coords": r} for r in places]}),
        "json mask": json.dumps({"grid": line(p), "region_mask": "".join(digits)}),
        "json cells": json.dumps(rows(cell_objects(p, region=from_zero))),
        "json flagged cells": json.dumps({"grid": cell_objects(p, block=letters, given=p.cells)}),
        "json placed cells": json.dumps({"cells": cell_objects(p, True, regionId=digits)[::-1]}),
        "python": f"grid = {rows(p.cells)}\nregions = {places}",
        "c": f"int a[] = {rows(p.cells)};\nint b[] = {rows(list(map(int, digits)))};",
        "xml": f"<a><puzzle>{line(p)}</puzzle><regions>{''.join(digits)}</regions></a>",
    }


def killer_forms(p):
    groups, totals = [cells for _, cells in p.cages], [total for total, _ in p.cages]
    numbers, letters = labels(groups), labels(groups, LETTERS)
    sums = [{c[0]: t for t, c in p.cages}.get(cell, 0) for cell in range(p.size**2)]
    pairs = [(total, [divmod(cell, p.size) for cell in cells]) for total, cells in p.cages]
    by_letter, blank = dict(zip(LETTERS, totals, strict=False)), Puzzle([0] * p.size**2)

    def lines(layout, cell, between=" ", base=0):
        cells = [between.join(cell.format(r + base, c + base) for r, c in at) for _, at in pairs]
        return "".join(map(f"{layout}\n".format, totals, cells, map(len, groups)))

    return {
        "pairs": f"{p.size} {len(pairs)}\n" + lines("{};{}", "{},{}", ";"),
        "pairs from 1": lines("{}: {}", "({}, {})", base=1),
        "names": "Killer\n" + lines("{}:{}", "r{}c{}", "+", 1),
        "sum last": lines("{1} = {0}", "R{}C{}", ",", 1),
        "quoted cells": "sum,cells\n" + lines('{},"{}"', "{},{}"),
        "quoted fields": lines('"{}","{}"', "r{}c{}", base=1),
        "quoted lines": lines('"{};{}"', "{},{}", ";"),
        "bare pairs": f"{len(pairs)}\n" + lines("{} {}", "{} {}"),
        "counted pairs": lines("{0} {2} {1}", "{} {}", base=1),
        "two digits": lines("{},{}", "{}{}", ",", 1),
        "indexes": "".join(f"{t} {' '.join(map(str, cells))}\n" for t, cells in p.cages),
        "with the solution": lines("{} {}", "{},{}") + "\n" + table(sudoku.solve(p).cells),
        "sums and labels": f"{p.size} {p.size}\n{table(sums, blank='-')}{table(numbers)}",
        "labels and sums": f"{table(letters, '')}\n{table(sums, ',', '')}",
        "labels and a list": f"{table(numbers)}\n{' '.join(map(str, totals))}\n",
        "labels and keys": table(letters) + "".join(map("{}={}\n".format, LETTERS, totals)),
        "fields": f"{'.' * p.size**2},{''.join(letters)},{','.join(map(str, totals))}",
        "json list": json.dumps([{"sum": t, "cells": cells} for t, cells in pairs], indent=1),
        "json pairs": json.dumps(pairs),
        "json flat": json.dumps([[total, *cells] for total, cells in pairs]),
        "json indexes": json.dumps(p.cages),
        "json bare": json.dumps([[total, *cells] for total, cells in p.cages]),
        "json lines": "\n".join(json.dumps({"total": t, "coords": c}) for t, c in pairs),
        "json any key": json.dumps({"name": "x", "data": pairs}),
        "json areas": json.dumps(
            {"puzzle": "killer", "problem": rows(sums), "areas": rows(numbers)}
        ),
        "json cells": json.dumps(rows(cell_objects(blank, cageId=numbers, sum=sums))),
        "json sums": json.dumps({"cages": table(letters, "").split(), "sums": by_letter}),
        "python": f"cages = {pprint.pformat([(cells, total) for total, cells in pairs])}",
    }


@pytest.mark.parametrize("form", jigsaw_forms(JIGSAWS[0]))
@pytest.mark.parametrize("puzzle", JIGSAWS, ids=["4", "6", "9"])
def test_regions_beside_the_givens_make_a_jigsaw(puzzle, form):
    assert sudoku.parse(jigsaw_forms(puzzle)[form]) == puzzle


@pytest.mark.parametrize("form", killer_forms(KILLERS[0]))
@pytest.mark.parametrize("puzzle", KILLERS, ids=["4", "6", "9"])
def test_cages_alone_make_a_killer(puzzle, form):
    assert sudoku.parse(killer_forms(puzzle)[form]) == Puzzle(
        [0] * puzzle.size**2, cages=puzzle.cages
    )


@pytest.mark.parametrize("form", ["pairs", "names", "sums and labels", "labels and keys"])
def test_cages_join_the_givens_above_them(form, read):
    killer = Puzzle(EASY.cells, cages=KILLERS[2].cages)
    text = f"{grid(' ')}\n{killer_forms(KILLERS[2])[form]}\n"
    assert read(f"{OTHER}\n" * 5 + text * 2) == [HARD] * 5 + [killer] * 2


def test_labels_may_stand_to_the_right_of_the_givens():
    cages = KILLERS[2].cages
    right = table(labels([cells for _, cells in cages], LETTERS), "").split()
    text = "".join(map("{} {}\n".format, grid().split(), right))
    text += " ".join(
        f"{letter}={total}" for letter, (total, _) in zip(LETTERS, cages, strict=False)
    )
    assert sudoku.parse(text) == Puzzle(EASY.cells, cages=cages)


def test_arrows_lead_to_their_cages_sum():
    puzzle = sudoku.parse("5 < 5 <\n7 < < v\n7 3 4 5\n^ ^ ^ 4")
    assert str(puzzle).partition("=")[2] == (
        "5:r1c1+r1c2/5:r1c3+r1c4/7:r2c1+r2c2+r2c3/5:r2c4+r3c4/7:r3c1+r4c1/3:r3c2+r4c2"
        "/4:r3c3+r4c3/4:r4c4"
    )


@pytest.mark.parametrize("form", ["second grid", "next line", "next line from 0", "json text"])
def test_each_jigsaw_of_a_file_has_its_own_regions(form, read):
    puzzles = [JIGSAWS[2], sudoku.generate(seed=2, variant="jigsaw")] * 2
    assert read("\n".join(jigsaw_forms(puzzle)[form] for puzzle in puzzles)) == puzzles


@pytest.mark.parametrize("form", ["second grid", "letters", "next line"])
@pytest.mark.parametrize("damage", [lambda t: t[:-2], lambda t: t[:-3] + "Z" + t[-2:]])
def test_givens_are_not_yielded_as_classic_when_their_regions_are_damaged(form, damage, tmp_path):
    (path := tmp_path / "a").write_text(damage(jigsaw_forms(JIGSAWS[2])[form].rstrip() + "\n"))
    with pytest.raises(FormatError):
        next(sudoku.read(path))


def test_a_puzzle_that_needs_no_rules_is_yielded_before_the_damage_below_it(tmp_path):
    (path := tmp_path / "a").write_text(f"{LINE}\n{OTHER[:80]}")
    puzzles = sudoku.read(path)
    assert next(puzzles) == EASY
    with pytest.raises(FormatError, match="line 2"):
        next(puzzles)


@pytest.mark.parametrize("heading", ["[Colors]", "[Colours]", "[PencilMarks]", "[Solution]"])
@pytest.mark.parametrize(
    "body", ["", ".........\n" * 8 + ".2111.2..\n", "#FF0000\n,12,,\n", SOLVED]
)
def test_puzzles_after_a_section_are_read(heading, body, read):
    hard = grid(rows=re.findall(".{9}", OTHER))
    assert read(f"[Puzzle]\n{grid()}{heading}\n{body}\n{hard}\n{LINE}") == [EASY, HARD, EASY]
    assert read(f"{heading}\n{body}\n{LINE}\n{OTHER}") == [EASY, HARD]


def test_a_damaged_line_in_a_section_does_not_end_the_file(read):
    assert read(f"{LINE}\n[Colors]\n....1....\n\0\n[Puzzle]\n{OTHER}") == [EASY, HARD]


CELLS = [{"userValue": 0, "isGiven": n != ".", "value": int(s)} for n, s in PAIRS]
CLASSIC = [
    *(
        json.dumps({key.format(r + base, c + base): n for r, c, n in TRIPLES})
        for key, base in (("{} {}", 0), ("{},{}", 1), ("r{}c{}", 1), ("({}, {})", 0))
    ),
    json.dumps({"givens": {f"{r}-{c}": str(n) for r, c, n in TRIPLES}}),
    json.dumps({"list": [{"gameboard": rows(CELLS)}]}),
    json.dumps([{"val": int(s), "is_editable": n == ".", "hot": 0} for n, s in PAIRS]),
    "[\n" + "".join(f"    {row},\n" for row in NUMBERS) + "]\n",
    str(NUMBERS).replace("]", ",]"),
    f'{{"puzzle": {NUMBERS}, "rated": null,}}',
    f"import numpy as np\nn = 9\ngrid = np.array({NUMBERS})\nprint(grid)",
    json.dumps({f"{r} {c}": float(n) for r, c, n in TRIPLES}),
    "// Exported\n" + json.dumps({"puzzle": " SUDOKU ", "cells": CELLS}),
    "\ufeff" + json.dumps(NUMBERS),
]


@pytest.mark.parametrize("text", CLASSIC, ids=range(len(CLASSIC)))
def test_keyed_cells_flagged_cells_and_trailing_commas_are_read(text):
    assert sudoku.parse(text) == EASY


REFUSALS = [
    (f"{ZEROS}.0", "written with a point"),
    (json.dumps({"puzzle": "killer", "grid": LINE}), 'a killer needs "cages"'),
    (json.dumps({"puzzle": "kenken", "grid": LINE}), "the rule 'kenken'"),
    (json.dumps({"grid": rows(cell_objects(EASY, hue=ZEROS))}), "the cell {.*'hue'.* is not of"),
    (
        json.dumps({"cells": cell_objects(EASY, hue=ZEROS), "cages": KILLERS[2].cages}),
        "the cell {.*'hue'.* is not of",
    ),
    (f"{LINE}\n7: A1 A2\n9: B1 B2", "A1 may be a row or a column"),
    (f"{LINE}\n7: r1c1 r1c2\n9: r2c1 r2c2\n9: r3c1 r3?2 r3c3", "line 4: looks like a cage"),
    ("7: r1c1 r1c2\n9: r2c1 r2c2 r2c3", "the cages cover 5 cells"),
    (grid() + "\n" + table(labels(c for _, c in KILLERS[2].cages)), "no sums stand beside"),
    ("5 - 5 -\n7 - - 5\n7 3 4 -\n- - - 4", "no grid of labels"),
    ("5 - 5 -\n7 - - 5\n7 3 4 -\n- - - -\n\naabb\ncccd\nefgd\nefgh", "at r4c4 needs one sum"),
    ("5 < 5 >\n7 < < 5\n7 3 4 ^\n^ ^ ^ 4", "cage at r1c4 needs one sum, but has none"),
    (json.dumps({"cages": ["aabb", "cccd", "efgd", "efgh"], "sums": [5]}), "1 sums do not match"),
    (f"{grid()}\naaab\ncabb\nccdb\ncddd", "have 16 cells, and the grid 81"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_refusal_names_the_true_cause(text, message):
    with pytest.raises(FormatError, match=message):
        sudoku.parse(text)


JIGSAW, KILLER = jigsaw_forms(JIGSAWS[1]), killer_forms(KILLERS[1])
X = sudoku.generate(6, seed=1, variant="x")
X_FLAG = json.dumps({"grid": line(X), "diagonals": True})
LISTS = [" ".join(map(str, region)) for region in JIGSAWS[1].regions]
OTHER_KEYS = [{"amount": total, "members": cells} for total, cells in KILLERS[1].cages]
LEFTOVERS = {
    "a misspelt flag": (X_FLAG.replace("diagonals", "diagonels"), 1),
    "labels as a mask": (JIGSAW["json, any key"].replace("layout", "mask"), 1),
    "cages with other keys": (json.dumps({"grid": line(X), "a": OTHER_KEYS}), 1),
    "a cage under another key": (json.dumps({"grid": line(X), "a": [{"cells": [0, 1]}]}), 1),
    "cages in a string": (json.dumps({"grid": line(X), "a": "|".join(LISTS)}), 1),
    "a region a line": (table(X.cells) + "".join(f"Region 1: {at}\n" for at in LISTS), 8),
    "an attribute": (f'<game data="{line(X)}" a="{"|".join(LISTS) * 2}"/>', 1),
    "an element each": (f"<a><grid>{line(X)}</grid><b>{'</b><b>'.join(LISTS)}</b></a>", 1),
    "JSON below a title": (f"Monday\n{X_FLAG}", 2),
    "a name before rows": (f'"variant": "x", "grid": {rows(X.cells)}', 1),
    "a misspelt variable": (JIGSAW["python"].replace("regions = ", "regons = +"), 2),
    "labels in code": (jigsaw_forms(JIGSAWS[0])["c"].replace("], [2", "], [Z"), 2),
    "labels cut short": ("\n".join(JIGSAW["letters"].splitlines()[:10]), 9),
    "labels in two fields": (re.sub("(,[a-z]{20})", r"\1;", KILLER["fields"]), 1),
    "labels in two parts": (f"{JIGSAW['next line'][:-19]}|{JIGSAW['next line'][-19:]}", 2),
    "cages of bare numbers": (f"{table(X.cells)}\n9^0 1\n4 2 3\n6 6 7 12\n5 35", 10),
    "unlike separators": (f"{line(X)}\nCages\n9^0 1\n14 2 33\n16;6 7 12", 5),
    "a damaged first cage": (f"{table(X.cells)}9: r1c1 r1?2\n", 7),
}


@pytest.mark.parametrize(("text", "number"), LEFTOVERS.values(), ids=LEFTOVERS)
def test_leftover_text_like_rules_is_an_error_and_is_not_dropped(text, number, tmp_path):
    (path := tmp_path / "a").write_text(text)
    with pytest.raises(FormatError, match=f"line {number}: .* looks like a variant's rules"):
        next(sudoku.read(path))


@pytest.mark.parametrize("title", ["Faded cabbage (1, 2), (3, 4)", "AABB", "Rules: [easy]"])
def test_a_title_like_rules_is_harmless_beside_a_puzzle_with_one_solution(title, read):
    assert read(f"{title}\n{LINE}\n{title}\n{grid()}{title}") == [EASY, EASY]


@pytest.mark.parametrize(
    "title", ["Grid 0001", "2011-11-22\n2011-11-23", "Coffee book", "# cages: [3]"]
)
def test_an_ordinary_title_is_harmless_beside_a_puzzle_with_many_solutions(title, read):
    assert read(f"{title}\n{line(X)}\n{title}") == [Puzzle(X.cells)]


OTHER_USES = {
    "place in the box": lambda row, col: row % 3 * 3 + col % 3,
    "shading": lambda row, col: (row // 3 + col // 3) % 2 == 0,
    "band": lambda row, col: row // 3,
    "stack": lambda row, col: col // 3,
    "index": lambda row, col: row * 9 + col,
    "border": lambda row, col: "right" if col % 3 == 2 else "",
}


@pytest.mark.parametrize("key", ["box", "block", "group"])
@pytest.mark.parametrize("use", OTHER_USES.values(), ids=OTHER_USES)
@pytest.mark.parametrize("has_place", [False, True])
def test_a_cell_s_box_is_no_rule_unless_it_draws_regions(key, use, has_place, read):
    values = [use(*divmod(cell, 9)) for cell in range(81)]
    assert read(json.dumps({"grid": cell_objects(EASY, has_place, **{key: values})})) == [EASY]


def test_regions_under_a_cell_s_box_with_one_wrong_label_are_refused(read):
    boxes = labels(JIGSAWS[1].regions)
    for wrong in (boxes[-1], "?"):
        with pytest.raises(FormatError, match="region"):
            read(json.dumps({"grid": cell_objects(JIGSAWS[1], box=[wrong, *boxes[1:]])}))


ASIDES = {
    "candidates": [[1, 2, 3, 4]] * 36,
    "mask": [int(bool(digit)) for digit in X.cells],
    "history": [{"at": cell, "ms": 17 * cell} for cell in range(36)],
    "reply": "First try " + ", then ".join(map(str, range(50))),
    "statistics": {"singles": 20, "pairs": 3, "guesses": 1},
}


@pytest.mark.parametrize("key", ASIDES)
def test_an_ordinary_field_is_harmless_beside_a_puzzle_with_many_solutions(key):
    assert sudoku.parse(json.dumps({"grid": rows(X.cells), key: ASIDES[key]})) == Puzzle(X.cells)


@pytest.mark.parametrize("has_place", [False, True])
@pytest.mark.parametrize("boxes", [labels(EASY.units[18:]), [None] * 81], ids=["boxes", "unset"])
def test_cells_that_name_their_usual_box_are_a_classic_puzzle(boxes, has_place):
    cells = cell_objects(EASY, has_place, box=boxes)
    assert sudoku.parse(json.dumps(cells)) == EASY
    assert sudoku.parse(json.dumps([c for c in cells if c["value"] or not has_place])) == EASY


def test_cells_that_name_their_box_may_have_letters_for_digits():
    large = sudoku.generate(16, seed=1)
    symbols = [symbol.strip(".") or None for symbol in line(large)]
    cells = cell_objects(large, value=symbols, box=labels(large.units[32:]))
    assert sudoku.parse(json.dumps({"grid": rows(cells)})) == large


@needs_data
def test_every_brought_sudoku_reads_as_its_index_says_however_it_is_saved(read):
    index = read_table("brought/index.tsv")
    index = [row for row in index if not row["file"].startswith(("sokoban", "nonogram"))]
    assert index
    for row in index:
        path = DATA / "brought" / row["file"]
        for data in [path.read_bytes(), *list(resaved(path))[:6]]:
            assert list(map(str, outcome(read, data))) == [row["right value"]], path.name


@pytest.mark.slow
def test_a_damaged_variant_raises_only_format_error_and_never_loses_its_rules(read):
    rng, bare = random.Random(0), 0
    texts = [*jigsaw_forms(JIGSAWS[2]).values(), *killer_forms(KILLERS[2]).values()] * 100
    for text in texts:
        at = rng.randrange(len(text))
        scrap = rng.choice(["", *'0123456789.,;:|-+ \t\n"[]{}#=/xeZ<^\0é²'])
        found = outcome(read, text[:at] + scrap + text[at + rng.randrange(2) :])
        bare += not isinstance(found, str) and any(p.variant is None for p in found)
    assert bare == 0


def test_a_blank_that_is_a_letter_is_no_label(read):
    text = ",x,3,2,x,\n,2,x,x,4,\n,x,4,x,x,\n,x,x,x,x,\n"
    assert list(map(str, read(f"{text}\n{text}"))) == [".32.2..4.4......"] * 2
