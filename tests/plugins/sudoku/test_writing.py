"""Whatever `write` writes reads back equal, and Solo opens each of its ids."""

import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkit_sudoku as sudoku
from gridkit import OptionsError
from gridkit_sudoku import Puzzle
from tests.plugins.sudoku.test_file_variants import needs_solo, solo

FORMS = ["line", "grid", "json", "ipuz", "solo", "sdm", "ss", "sdk", "opensudoku"]


def runs(rng, size, lengths):
    """Connected groups, cut from a path that snakes along the rows or the columns."""
    path = [row * size + col for row in range(size) for col in range(size)[:: (-1) ** row]]
    if rng.random() < 0.5:
        path = [cell % size * size + cell // size for cell in path]
    while path:
        length = rng.choice(lengths)
        yield path[:length]
        path = path[length:]


def any_puzzle(rng):
    """Sound or not, with any mixture of rules. Its digits may look like labels."""
    size = rng.choice([3, 4, 4, 5, 6, 6, 9, 9, 9, 10, 12, 16, 25])
    area, high = size * size, rng.choice([n for n in range(1, size + 1) if size % n == 0])
    low, top = sorted(rng.choices(range(size + 1), k=2))
    share, step = rng.choice([0, 0.05, 0.5, 1]), rng.choice([1, 1, 3])
    digits = [rng.randint(low, top) * (rng.random() < share) for _ in range(area)]
    rules = {"box": rng.choice([None, None, (high, size // high)])}
    if rng.random() < 0.25:
        scattered = rng.sample(list(range(size)) * size, area)
        rules = {"regions": rng.choice([scattered, list(runs(rng, size, [size]))])}
    if rng.random() < 0.35:
        groups = list(runs(rng, size, rng.choice([[1, 2, 3], [2, 3], [size]])))
        groups = groups[: rng.choice([1, None, None])]
        rules["cages"] = [(sum(rng.sample(range(1, size + 1), len(g))), g) for g in groups]
    cells = [digits[cell - cell % step] for cell in range(area)]
    return Puzzle(cells, diagonals=rng.random() < 0.2, **rules)


def reads_back(seed, form, path):
    rng = random.Random(seed)
    puzzles = [any_puzzle(rng) for _ in range(rng.choice([1, 1, 2, 3]))]
    try:
        sudoku.write(puzzles, path, form)
    except OptionsError:
        assert form not in ("line", "grid", "json")
        assert form != "ipuz" or len(puzzles) > 1 or 1 in puzzles[0].box
    else:
        assert list(sudoku.read(path)) == puzzles


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=40)
@given(seed=st.integers(0, 2**32))
def test_whatever_is_written_reads_back_equal(form, seed, tmp_path_factory):
    reads_back(seed, form, tmp_path_factory.getbasetemp() / "written")


@needs_solo
def test_solo_opens_every_id_that_is_written(tmp_path):
    rng, ids = random.Random(0), []
    killers = [sudoku.generate(6, seed=seed, variant="killer") for seed in range(5)]
    for puzzle in [*killers, *(any_puzzle(rng) for _ in range(300))]:
        with contextlib.suppress(OptionsError):
            sudoku.write(puzzle, tmp_path / "a", "solo")
            ids.append((tmp_path / "a").read_text())
    assert sum("k" in text.partition(":")[0] for text in ids) > 5
    assert solo("--print", "1x1", text="".join(ids)).count("showpage") == len(ids)
