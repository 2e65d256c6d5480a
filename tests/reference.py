"""The public reference data, read in place from beside the checkout."""

import csv
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="no reference data in ../shared/data")


def read_table(name):
    """The rows of a tab-separated reference file, as dicts."""
    with (DATA / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
