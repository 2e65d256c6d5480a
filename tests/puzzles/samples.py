"""Small puzzles that were made for these tests. Each has one solution."""

import gridkit

TEXTS = {
    "light-up": "3 3\n- - -\n- 4 -\n- - -",
    "slitherlink": "2 3\n3 3 1\n1 1 0",
    "kenken": "3 3\n3+ - 3\n6* 4+ -\n- 2/ -\n1 1 2\n3 4 4\n3 5 5",
    "kakuro": "3 3\n- 4, 6,\n,3 0 0\n,7 0 0",
    "star-battle": "4 4 1\n1 2 3 3\n1 1 3 3\n1 1 4 3\n1 4 4 3",
    "hitori": "3 3\n1 1 1\n2 3 4\n5 5 5",
}


def sample(name, *moves):
    game = gridkit.create(name, puzzle=TEXTS[name])
    for move in moves:
        game.play(move)
    return game
