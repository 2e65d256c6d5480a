"""Small rules that make the engine show one behaviour at a time."""

import attrs

from gridkit import Board, Game, Outcome, Rules, Start, Step


@attrs.frozen
class Do:
    """A move that carries its own effect: a step, or a function from the turn to one."""

    effect: object

    def __str__(self):
        return "do"


@attrs.frozen
class Puppet(Rules):
    rows: int = 2
    cols: int = 3
    first_score: int | None = None

    players = ("a", "b")

    def start(self, random):
        return Start(Board(self.rows, self.cols, 0), state="first", score=self.first_score)

    def legal_moves(self, turn):
        return []

    def why_illegal(self, turn, move):
        return None if isinstance(move, Do) else "not a Do"

    def apply(self, turn, move):
        return move.effect(turn) if callable(move.effect) else move.effect


def puppet(**options):
    return Game(Puppet(), **options)


def put(cells, **more):
    return Do(Step(cells, **more))


ROLL = Do(lambda turn: Step({(0, 0): 1 + turn.random.below(10**9)}))
WIN = put({(1, 1): 9}, outcome=Outcome("a", "done"))
