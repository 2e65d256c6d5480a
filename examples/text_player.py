"""Let any function from text to text, such as a language model, play any installed game.

`python examples/text_player.py go` asks you instead, at the keyboard.
"""

import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import gridkit
from gridkit import draw
from gridkit.agents import Agent, RandomAgent

TRIES = 3


def take_turn(view: gridkit.View[Any, Any], ask: Callable[[str], str], tally: Counter[str]) -> bool:
    """Ask until an answer names a legal move, and play it. Returns whether one did."""
    complaint = ""
    for _ in range(TRIES):
        answer = ask(f"{draw.describe(view)}\n\n{complaint}Answer with one move: ")
        if (move := gridkit.find_move(view, answer, legal=False)) is None:
            tally["unreadable"] += 1
            complaint = "That did not name exactly one move. "
            continue
        try:
            view.play(move)
        except gridkit.IllegalMoveError as error:
            tally["illegal"] += 1
            complaint = f"That is illegal: {error}. "
        else:
            tally["legal"] += 1
            return True
    return False


def play(
    game: gridkit.Game[Any, Any],
    ask: Callable[[str], str],
    opponent: Agent | None = None,
    max_moves: int = 1000,
) -> Counter[str]:
    """Play the first seat with `ask`, and count its legal, illegal and unreadable answers."""
    seat, opponent, tally = game.players[0], opponent or RandomAgent(), Counter[str]()
    for _ in range(max_moves):
        if game.is_over:
            break
        if game.player != seat:
            game.play(opponent.choose(game))
        elif not take_turn(game.view(seat), ask, tally):
            game.resign(seat)
    if not game.is_over:
        game.end(gridkit.Outcome.draw(f"stopped after {max_moves} moves"))
    return tally


if __name__ == "__main__":
    chosen = gridkit.create(sys.argv[1] if sys.argv[1:] else "connect-four")
    counts = play(chosen, input)
    print(draw.text(chosen, status=True))
    print(", ".join(f"{counts[kind]} {kind}" for kind in ("legal", "illegal", "unreadable")))
