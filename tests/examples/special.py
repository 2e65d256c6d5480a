"""Moves that lead the example pack's games to their special moves."""

import random

import gridkit


def lead_up(name, is_special, preset=None):
    """The moves of a random game up to a position with a special move, and that move."""
    for seed in range(999):
        game, choice = gridkit.create(name, preset), random.Random(seed).choice
        while not game.is_over:
            if special := [move for move in game.legal_moves() if is_special(str(move))]:
                return list(map(str, game.history)), special[0]
            game.play(choice(game.legal_moves()))
    raise LookupError


def before_a_pass():
    return lead_up("reversi", lambda move: move == "pass", "small")


def before_a_multi_jump():
    return lead_up("checkers", lambda move: move.count("x") >= 2)
