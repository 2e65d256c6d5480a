import pytest

import gridkit
from gridkit import Board, Layout, Look, OptionsError, draw
from tests.helpers import play_on, played


@pytest.mark.parametrize("name", gridkit.games())
def test_a_description_has_the_rules_the_picture_and_every_legal_move(name):
    game = play_on(gridkit.create(name, seed=1), 2)
    view = game.view(game.player)
    words = draw.describe(view, max_moves=10_000)
    assert (game.layout.rules or game.layout.help).strip() in words
    assert draw.text(view, last_move=False) in words
    assert words.endswith(f"Legal moves: {', '.join(map(str, game.legal_moves()))}")


def test_the_legend_says_what_each_symbol_is_and_where():
    words = draw.describe(played("go", "d4 e5 c3").view("white"), max_moves=2)
    for line in ("size=9, komi=7.5", "You are white.", "● = black, at d4 c3", "White to move"):
        assert line in words
    assert words.endswith("a9, b9, and 77 more")
    assert "Clues at the top, from the left: " in draw.describe(gridkit.create("nonogram"))
    killer = gridkit.create("sudoku", puzzle="1............... cages=3:r1c1+r1c2")
    assert "Cage 3: r1c1 r1c2" in draw.describe(killer)


def test_games_that_differ_only_in_a_secret_have_one_description():
    games = [played("battleship", [ship], preset="small") for ship in ("a1-a3", "b1-d1")]
    for seat, count in ((None, 1), ("blue", 1), ("red", 2)):
        assert len({draw.describe(game.view(seat)) for game in games}) == count
    assert draw.describe(games[0]) == draw.describe(games[0].view())
    fields = [gridkit.create("minesweeper", seed=seed) for seed in (1, 2)]
    assert len({draw.describe(game) for game in fields}) == 1
    assert "Legal moves: r1c1" in draw.describe(fields[0])
    with pytest.raises(OptionsError, match="only a game or a view"):
        draw.describe(games[0].board)


def test_loops_signs_split_clues_stars_and_highlighted_sides_are_drawn():
    looks = [
        [
            Look(split=("16", "7")),
            Look(spokes={"right": 0, "bottom": 0}),
            Look(signs={"left": "<"}),
        ],
        [Look(disc=0, shape="star"), Look(signs={"top": "^"}), Look()],
    ]
    board, highlights = Board.from_rows(looks), {"placement": [((1, 2), "top")]}
    lines = draw.text(board, highlights=highlights, layout=Layout(coordinates=False)).splitlines()
    assert [line.split() for line in lines] == [
        ["16\\7", "┌───<", "·"],
        ["^", "?"],
        ["★", "·", "·"],
    ]
    drawing = draw.Drawing(board)
    below, above = (figure for figure in drawing.cell((0, 0)) if figure.kind == "text")
    assert (below.text, above.text) == ("16", "7")
    assert below.points[0][0] < above.points[0][0]
    assert below.points[0][1] > above.points[0][1]
    assert [f.points[0] for f in drawing.cell((0, 1))[1:]] == [drawing.point((0, 1))] * 2
    assert [f.points for f in drawing.highlights(highlights)] == [drawing.edge((1, 2), "top")]
    assert looks[0][2].to_json()["signs"] == {"left": "<"}
    with pytest.raises(ValueError, match="two texts"):
        Look(split=["16"])
