from gridkit.testing import check_game


def test_tic_tac_toe_keeps_every_law_and_has_its_symmetries():
    check_game("tic-tac-toe", symmetries=["quarter-turn", "mirror-left-right", "exchange-players"])
