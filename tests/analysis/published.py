"""Positions with published answers, from the reference data."""

import gridkit
from gridkit import Board, Game
from tests.reference import DATA, read_table


def tromp(table, answer):
    """An answer for each size of connect-four, as (columns, rows)."""
    rows = read_table(f"connect-four/tromp_{table}_by_size.tsv")
    return {(int(row["width"]), int(row["height"])): answer(row) for row in rows}


def connect_four_values():
    return tromp("values", lambda row: {"first": 1, "draw": 0, "second": -1}[row["result"]])


def connect_four_counts():
    return tromp("positions", lambda row: int(row["positions"]))


def connect_four(size):
    return gridkit.create("connect-four", cols=size[0], rows=size[1])


def reversi_endgames():
    """Each game, with the sign of every move's margin."""
    discs, rules = {"X": "black", "O": "white", "-": None}, gridkit.create("reversi").rules
    for line in (DATA / "solved/fforum-1-19.obf").read_text().splitlines():
        position, *moves = filter(None, map(str.strip, line.split(";")))
        cells, mover = position.split()
        board = Board.from_rows([discs[c] for c in cells[at : at + 8]] for at in range(0, 64, 8))
        margins = {move.lower(): int(margin) for move, margin in (m.split(":") for m in moves)}
        signs = {move: (margin > 0) - (margin < 0) for move, margin in margins.items()}
        yield Game(rules, board=board, player=discs[mover]), signs


def boxoban_levels():
    """Each game, with its fewest moves."""
    text = (DATA / "solved/boxoban_test_100.txt").read_text()
    for row in read_table("solved/boxoban_test_100.tsv"):
        game = gridkit.create("sokoban", level=text, number=int(row["level"]) + 1)
        yield game, int(row["fewest moves"])
