from gridkit.testing import check_game


def test_tic_tac_toe_keeps_every_law():
    check_game("tic-tac-toe")
