"""Games with one realistic mistake each, and the law that must catch it."""

import dataclasses
import datetime
import random
import time

import attrs

from gridkit import Board, Gesture, Look, Outcome, Position, Rules, Start, Step

BROKEN = {}


def breaks(law):
    def record(rules):
        BROKEN[rules] = law
        return rules

    return record


@attrs.frozen
class Take:
    position: Position

    def __str__(self):
        return self.position.notation


@attrs.frozen(slots=False)
class Sound(Rules):
    """Players take cells in turn, and three in a row win. The mistakes are made on top of this."""

    size: int = 3

    players = ("X", "O")

    def start(self, random):
        return Start(Board(self.size, self.size, None))

    def legal_moves(self, turn):
        return [Take(at) for at, cell in turn.board.items() if cell is None]

    def cell(self, turn):
        return turn.player

    def ending(self, turn, move):
        if line := turn.board.line_through(move.position, turn.player, 3):
            return Outcome(turn.player, "three", line)
        return Outcome.draw("full") if len(Sound.legal_moves(self, turn)) == 1 else None

    def apply(self, turn, move):
        other = "O" if turn.player == "X" else "X"
        return Step({move.position: self.cell(turn)}, player=other, outcome=self.ending(turn, move))


@breaks("seed-decides-the-game")
class GlobalRandom(Sound):
    def cell(self, turn):
        return random.choice("XO")


@breaks("seed-decides-the-game")
class ReseedsGlobalRandom(Sound):
    def start(self, generator):
        random.seed(generator.below(10**9) + time.perf_counter_ns())
        return super().start(generator)


@breaks("seed-decides-the-game")
class FineClock(Sound):
    def cell(self, turn):
        return time.time()


@breaks("same-in-another-process")
class PuzzleOfTheDay(Sound):
    def start(self, random):
        return Start(Board(3, 3, None).replace({(0, 0): int(time.time() / 86400 / 50)}))


@breaks("same-in-another-process")
class Calendar(Sound):
    def cell(self, turn):
        return turn.player, datetime.datetime.now().month


@breaks("same-in-another-process")
class SetOrder(Sound):
    def legal_moves(self, turn):
        names = {at.notation for at, cell in turn.board.items() if cell is None}
        return [Take(Position.parse(name)) for name in names]


@breaks("same-in-another-process")
class StringHash(Sound):
    def cell(self, turn):
        return hash(turn.player) % 1000


@breaks("games-share-nothing")
@attrs.frozen
class StateOnRules(Sound):
    log: list = attrs.field(factory=list, init=False, eq=False)

    def start(self, random):
        self.log.clear()
        return super().start(random)

    def cell(self, turn):
        self.log.append(turn.player)
        return len(self.log)


@breaks("cells-are-immutable")
class ListCell(Sound):
    def cell(self, turn):
        return [turn.player]


@dataclasses.dataclass(unsafe_hash=True)
class Piece:
    owner: str


@breaks("cells-are-immutable")
class UnfrozenCell(Sound):
    def cell(self, turn):
        return Piece(turn.player)


class Token:
    __slots__ = ()


@breaks("cells-are-immutable")
class IdentityCell(Sound):
    def cell(self, turn):
        return Token()


@breaks("state-is-immutable")
class MutableState(Sound):
    def start(self, random):
        return Start(Board(3, 3, None), state=("log", []))

    def cell(self, turn):
        turn.state[1].append(turn.player)
        return turn.player


@breaks("moves-are-values")
class TupleMoves(Sound):
    def legal_moves(self, turn):
        return [move.position for move in super().legal_moves(turn)]

    def apply(self, turn, move):
        return super().apply(turn, Take(move))


@breaks("asking-changes-nothing")
class ShufflesItsMoves(Sound):
    def legal_moves(self, turn):
        turn.random.shuffle(moves := super().legal_moves(turn))
        return moves


@breaks("a-live-game-has-a-move")
class ForgetsTheDraw(Sound):
    def ending(self, turn, move):
        outcome = super().ending(turn, move)
        return outcome if outcome and outcome.winner else None


@breaks("moves-are-distinct")
class ListsTwice(Sound):
    def legal_moves(self, turn):
        moves = super().legal_moves(turn)
        return moves + [move for move in moves if move.position.row == move.position.col]


@breaks("listed-moves-play")
class StrictCheck(Sound):
    def why_illegal(self, turn, move):
        return super().why_illegal(turn, move) or ("edge" if move.position.col == 2 else None)


@breaks("unlisted-moves-are-refused")
class LaxCheck(Sound):
    def why_illegal(self, turn, move):
        return None if isinstance(move, Take) and move.position in turn.board else "off the board"


@breaks("unlisted-moves-are-refused")
class NoBoundsCheck(Sound):
    def why_illegal(self, turn, move):
        return None if isinstance(move, Take) and turn.board[move.position] is None else "taken"


@breaks("unlisted-moves-are-refused")
class CrashingParser(Sound):
    def parse(self, turn, text):
        return Take(Position(int(text[1]) - 1, int(text[3]) - 1))


@attrs.frozen
class RowOnly(Take):
    def __str__(self):
        return str(self.position.row)


@breaks("notation-round-trips")
class OneNotation(Sound):
    def legal_moves(self, turn):
        return [RowOnly(move.position) for move in super().legal_moves(turn)]


@breaks("notation-round-trips")
class TransposingParser(Sound):
    def parse(self, turn, text):
        return Take(Position(*Position.parse(text)[::-1]))


@breaks("rules-never-raise")
class RareCrashNearTheEnd(Sound):
    def cell(self, turn):
        is_last = len(self.legal_moves(turn)) == 1
        return 1 // 0 if is_last and turn.board[1, 1] is None else turn.player


@breaks("rules-never-raise")
class WritesOffTheBoard(Sound):
    def apply(self, turn, move):
        row, col = move.position
        return Step({(row, col): "X", (row + 1, col): "O"}, outcome=Outcome.draw("done"))


@breaks("games-end")
class NeverEnds(Sound):
    def cell(self, turn):
        return None

    def ending(self, turn, move):
        return None

    def legal_moves(self, turn):
        return [Take(Position(0, 0))]


@breaks("players-are-real")
class MisspeltMover(Sound):
    def apply(self, turn, move):
        return Step({move.position: "X"}, player="0", outcome=self.ending(turn, move))


@breaks("players-are-real")
class MisspeltWinner(Sound):
    def ending(self, turn, move):
        outcome = super().ending(turn, move)
        return Outcome("x", "three") if outcome and outcome.winner == "X" else outcome


@breaks("players-are-real")
class DrawAsLoss(Sound):
    def ending(self, turn, move):
        outcome = super().ending(turn, move)
        return outcome and Outcome(outcome.winner, outcome.reason)


@breaks("every-preset-starts")
class BadPreset(Sound):
    presets = {"huge": {"sise": 9}}  # noqa: RUF012


@breaks("every-preset-starts")
@attrs.frozen
class OptionIsNoJson(Sound):
    pause: object = datetime.timedelta(seconds=1)

    def __attrs_post_init__(self):
        self.pause.total_seconds()


@breaks("pickles-round-trip")
class LambdaInState(Sound):
    def start(self, random):
        return Start(Board(3, 3, None), state=lambda: 0)


@breaks("saves-round-trip")
class DealsWithoutKeeping(Sound):
    """What it deals goes in an attribute that is no option, so a save cannot hold it."""

    bonus = None

    def deal(self, seed):
        dealt = DealsWithoutKeeping(self.size)
        object.__setattr__(dealt, "bonus", "*")
        return dealt

    def start(self, random):
        return Start(Board(3, 3, None).replace({(0, 0): self.bonus}))


@breaks("secrets-are-declared")
class UndeclaredSecret(Sound):
    def start(self, random):
        return Start(Board(3, 3, None), state=random.below(1000))


@breaks("any-view-can-play-it")
class ColourAsText(Sound):
    def look(self, position, cell):
        return Look(color="#ff0000")


@breaks("any-view-can-play-it")
class AmbiguousGesture(Sound):
    def gestures(self, move):
        return [Gesture(key=str(move.position.col))]


@breaks("learning-hooks-are-complete")
class IncompleteMoveList(Sound):
    def all_moves(self):
        return [Take(at) for at in Board(2, 3, None)]
