import pytest

import gridkit_sudoku as sudoku


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Reads text or bytes as a file named "puzzles"."""
    path = tmp_path_factory.mktemp("files") / "puzzles"

    def read(data, **options):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(sudoku.read(path, **options))

    return read
