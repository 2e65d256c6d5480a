"""Real games with one subtle mistake each, and the laws that may name it."""

import os

import attrs

from gridkit import (
    Board,
    ExplainedRules,
    Gesture,
    Hint,
    HintStep,
    Layout,
    Look,
    Outcome,
    Position,
    PositionRules,
    Rules,
    SecretRules,
    SimultaneousRules,
    Start,
    Step,
    Turn,
    option,
)
from gridkit.compiled import EMPTY, ArrayRules, State
from gridkit.puzzles import Constraint, Genre, Shading
from tests.testing.broken import Sound, Take
from tests.testing.games.chess import Chess
from tests.testing.games.ko import Ko
from tests.testing.games.quoridor import Quoridor
from tests.testing.games.race import Pass, Race
from tests.testing.games.tricks import DECK, Tricks, with_item

MISTAKES = {}


def breaks(*laws):
    def record(rules):
        MISTAKES[rules] = laws
        return rules

    return record


def with_state(turn, state):
    return Turn(turn.board, turn.player, state, turn.score, turn.random)


def but(step, **changes):
    names = "state", "player", "score", "outcome", "reveals", "status", "announce"
    return Step(step.cells, **{name: getattr(step, name) for name in names} | changes)


# Rare positions


@breaks("unlisted-moves-are-refused")
class ForgetsTheKo(Ko):
    def why_illegal(self, turn, move):
        return super().why_illegal(with_state(turn, (None,)), move)


@breaks("any-view-can-play-it")
class OneGestureForPromotions(Chess):
    def gestures(self, move):
        return [Gesture(path=(move.source, move.target))]


@breaks("notation-round-trips")
class AlwaysReadsAQueen(Chess):
    def parse(self, turn, text):
        move = super().parse(turn, text)
        return attrs.evolve(move, promotion=move.promotion and "q")


@breaks("listed-moves-play")
class RefusesEnPassant(Chess):
    def why_not_pawn(self, turn, move, white):
        return super().why_not_pawn(with_state(turn, turn.state._replace(passed=None)), move, white)


@breaks("unlisted-moves-are-refused")
class CastlesAfterMoving(Chess):
    def why_not_castle(self, turn, move, white):
        rights = turn.state._replace(castling="KQkq" * (move.source.row in (0, 7)))
        return super().why_not_castle(with_state(turn, rights), move, white)


@breaks("unlisted-moves-are-refused")
class ShutsTheOtherPawnIn(Quoridor):
    def why_not_wall(self, table, seat, wall):
        why = super().why_not_wall(table, seat, wall)
        return None if "other pawn" in (why or "") else why


@breaks("unlisted-moves-are-refused")
class SidestepsFreely(Quoridor):
    def why_not_walk(self, table, seat, move):
        why = super().why_not_walk(table, seat, move)
        return None if "goes round" in (why or "") else why


@breaks("unlisted-moves-are-refused")
class KnocksOffSafePieces(Race):
    def why_illegal(self, turn, move):
        if isinstance(move, Pass):
            return None if move in self.legal_moves(turn) else "you can move"
        why = super().why_illegal(turn, move)
        return None if why == "that piece is safe" else why


@breaks("games-end")
class PassesForEver(Sound):
    """A full board with no winner has a pass, and no outcome."""

    def legal_moves(self, turn):
        return super().legal_moves(turn) or [Pass()]

    def apply(self, turn, move):
        if isinstance(move, Pass):
            return Step({})
        step = super().apply(turn, move)
        return but(step, outcome=None) if step.outcome and step.outcome.is_draw else step


# Secrets


@breaks("secrets-are-declared")
class HidesItsDie(Race):
    def shown(self, roll, home):
        return {}

    def legal_moves(self, turn):
        return [Pass()]

    why_illegal = Rules.why_illegal

    def apply(self, turn, move):
        won = Outcome(turn.player, "a four") if turn.state[0] == 4 else None
        return Step({}, state=(1 + turn.random.below(4), (0, 0)), outcome=won)


@breaks("redeal-ignores-the-truth")
class RedealsTheTruth(Tricks):
    def redeal(self, turn):
        return turn.state


@breaks("redeal-ignores-the-truth")
class ShufflesOnlyTheStock(Tricks):
    def redeal(self, turn):
        turn.random.shuffle(stock := list(turn.state.stock))
        return turn.state._replace(stock=tuple(stock))


@breaks("redeal-ignores-the-truth")
class KeepsTheOthersDiscard(Tricks):
    def redeal(self, turn):
        deal, other = turn.state, 1 - self.players.index(turn.player)
        turn.random.shuffle(unseen := sorted([*deal.hands[other], *deal.stock]))
        hand = frozenset(unseen.pop() for _ in deal.hands[other])
        return deal._replace(hands=with_item(deal.hands, other, hand), stock=tuple(unseen))


@breaks("redeal-fits-what-was-seen", "imagined-games-play-on")
class DealsPlayedCardsAgain(Tricks):
    def redeal(self, turn):
        deal = super().redeal(with_state(turn, turn.state._replace(played=frozenset())))
        return deal._replace(played=turn.state.played, stock=deal.stock[: len(turn.state.stock)])


@breaks("imagined-games-play-on")
class LosesTheTricks(Tricks):
    def redeal(self, turn):
        return super().redeal(turn)._replace(tricks=())


@breaks("reveals-are-marked")
class DrawsUnmarked(Tricks):
    def apply(self, turn, move):
        return but(super().apply(turn, move), reveals=False)


@breaks("views-keep-secrets")
class ShowsTheMoversHand(Tricks):
    def private_cells(self, turn, player):
        return super().private_cells(turn, turn.player or player)


@breaks("views-keep-secrets")
class ShowsTheNextCard(Tricks):
    def private_status(self, turn, player):
        return {"next": turn.state.stock[0]} if len(turn.state.stock) == 2 else {}


@breaks("views-keep-secrets")
class RefusalTellsWhoHoldsIt(Tricks):
    def why_illegal(self, turn, move):
        why = super().why_illegal(turn, move)
        is_stock = why and getattr(move, "card", None) in turn.state.stock
        return "that card is still in the stock" if is_stock else why


@breaks("views-keep-secrets")
class AnnouncesTheDiscard(Tricks):
    def apply(self, turn, move):
        step = super().apply(turn, move)
        return but(step, announce=step.announce and f"discards {move}")


@breaks("views-are-valid")
class ViewFailsAtTheEnd(Tricks):
    def private_status(self, turn, player):
        return {"to move": self.players.index(turn.player)}


@breaks("views-are-valid")
class PrivateCellOffTheBoard(Tricks):
    def private_cells(self, turn, player):
        return {(3, 0): DECK[0]} if turn.state.played else {}


@attrs.frozen
class Hunt(Rules):
    """Sound: find the treasure. An empty cell shows how far away it is."""

    size: int = option(4, low=2, high=6)

    has_secrets = True

    def start(self, random):
        board = Board(self.size, self.size, None)
        return Start(board, state=random.choice(board.positions()))

    def legal_moves(self, turn):
        return [Take(at) for at, cell in turn.board.items() if cell is None]

    def distance(self, a, b):
        return max(abs(a.row - b.row), abs(a.col - b.col))

    def apply(self, turn, move):
        far = self.distance(move.position, turn.state)
        won = None if far else Outcome(turn.player, "found")
        return Step({move.position: far}, outcome=won, reveals=True)

    def redeal(self, turn):
        clues = [(at, far) for at, far in turn.board.items() if far is not None]
        fits = [at for at in turn.board if all(self.distance(at, c) == far for c, far in clues)]
        return turn.random.choice(fits)


@breaks("redeal-fits-what-was-seen")
class IgnoresTheClues(Hunt):
    def redeal(self, turn):
        return turn.random.choice(self.legal_moves(turn)).position


@breaks("redeal-ignores-the-truth")
class KnowsTheTreasure(Hunt):
    def redeal(self, turn):
        return turn.state


@breaks("reveals-are-marked")
class CluesUnmarked(Hunt):
    redeal = Rules.redeal

    def apply(self, turn, move):
        return but(super().apply(turn, move), reveals=False)


@breaks("cells-hide-nothing")
class MinesInTheCells(Rules):
    def start(self, random):
        board = Board(4, 4, "covered")
        return Start(board.replace(dict.fromkeys(random.sample(board.positions(), 3), "mine")))

    def legal_moves(self, turn):
        return [Take(at) for at, cell in turn.board.items() if cell != "open"]

    def apply(self, turn, move):
        lost = Outcome(None, "a mine") if turn.board[move.position] == "mine" else None
        return Step({move.position: "open"}, outcome=lost)

    def look(self, position, cell):
        return Look("" if cell == "open" else "#")


# Options, outcomes, status, layouts and rounds


@breaks("every-preset-starts")
@attrs.frozen
class SmallestBoardFails(Sound):
    size: int = option(3, low=1, high=9)

    def start(self, random):
        return Start(Board(self.size, self.size, None).replace({(1, 1): "#"}))


@breaks("notation-round-trips")
@attrs.frozen
class ReadsOneDigit(Sound):
    size: int = option(3, low=3, high=12)

    def parse(self, turn, text):
        return Take(Position(*(number % 10 for number in Position.parse(text))))


@breaks("every-preset-starts")
@attrs.frozen
class OptionChangesType(Sound):
    holes: object = None

    presets = {"holed": {"holes": frozenset({(0, 0)})}}  # noqa: RUF012


@breaks("outcomes-are-consistent")
class LineOffTheBoard(Sound):
    def ending(self, turn, move):
        outcome = super().ending(turn, move)
        return outcome and attrs.evolve(outcome, positions=[(move.position.row + 1, 0)])


@breaks("outcomes-are-consistent")
class RanksOnePlayer(Sound):
    def ending(self, turn, move):
        return super().ending(turn, move) and Outcome.ranked({turn.player: 1}, "three")


@breaks("status-is-a-value")
class ListInTheStatus(Sound):
    def apply(self, turn, move):
        return but(super().apply(turn, move), status={"last": list(move.position)})


@breaks("layout-fits-the-board")
class TooFewNames(Sound):
    def start(self, random):
        return Start(Board(3, 3, None), layout=Layout(col_names="ab"))


@breaks("layout-fits-the-board")
class PlaysInAHole(Sound):
    def start(self, random):
        return Start(Board(3, 3, None), layout=Layout(missing=[(1, 1)]))


@breaks("equal-moves-play-alike")
class ComparesMovesByIdentity(Sound):
    moves = tuple(map(Take, Board(3, 3, None)))

    def legal_moves(self, turn):
        return [move for move in self.moves if turn.board[move.position] is None]

    def why_illegal(self, turn, move):
        return None if move in self.legal_moves(turn) else "taken"

    def apply(self, turn, move):
        step = super().apply(turn, move)
        return but(step, player=turn.player) if move is self.moves[4] else step


@breaks("finishing-moves-are-legal")
class FinishesOnATakenCell(Sound):
    def finishing_move(self, turn):
        return Take(Position(0, 0))


class Meet(SimultaneousRules, SecretRules):
    """Sound: the cat wins by choosing the mouse's cell."""

    players = ("cat", "mouse")

    def start(self, random):
        return Start(Board(2, 3, None))

    def legal_moves(self, turn):
        return [Take(at) for at, cell in turn.board.items() if cell is None]

    def resolve(self, turn, moves):
        winner = "cat" if moves["cat"] == moves["mouse"] else "mouse"
        is_last = winner == "cat" or len(self.legal_moves(turn)) == 2
        return Step({moves["cat"].position: "C"}, outcome=Outcome(winner, "") if is_last else None)

    def redeal(self, turn):
        return None


@breaks("rounds-are-simultaneous")
class ResolvesForTheLastMover(Meet):
    def resolve(self, turn, moves):
        step = super().resolve(turn, moves)
        return Step({moves[turn.player].position: "C"}, outcome=step.outcome)


# Array rules


class Filling(State):
    def is_legal(self, at):
        return self.cells[at] == EMPTY

    def play(self, at):
        self.cells[at] = self.player
        if EMPTY not in self.cells:
            self.draw()
        self.end_turn()


@attrs.frozen
class Fill(ArrayRules):
    """Sound: fill the board."""

    players = ("X", "O")
    state = Filling

    def new_state(self):
        return self.state(3, 3)


class TwoAnswers(Filling):
    def list_actions(self, legal):
        for at in self.grid:
            if self.cells[at] == EMPTY:
                legal.append(at)

    def is_legal(self, at):
        return self.cells[at] != self.player


@breaks("unlisted-moves-are-refused")
class AllowsMoreThanItLists(Fill):
    state = TwoAnswers


class Overflowing(Filling):
    def play(self, at):
        if (at + 1) * 2**60 > 0 and (at + 2) * 2**60 * 4 > 0:
            self.end_turn()
        self.cells[at] = self.player
        if EMPTY not in self.cells:
            self.draw()


class Overflows(Fill):
    """Python's integers grow, and compiled ones have 64 bits."""

    state = Overflowing


class Overrunning(Filling):
    def play(self, at):
        self.cells[at] = self.cells[at * 3] % 2 + 1
        if EMPTY not in self.cells:
            self.draw()


@breaks("rules-never-raise")
class ReadsPastTheCells(Fill):
    state = Overrunning


# Keys, and boards that are set up again


class Eating(State):
    """Sound: put down a piece, which eats an enemy on its right. Five pieces on the board win."""

    def __init__(self):
        super().__init__(3, 4)
        self.pieces = [0, 0]

    def is_legal(self, at):
        return self.cells[at] == EMPTY

    def play(self, at):
        self.cells[at] = self.player
        self.pieces[self.player - 1] += 1
        if self.cells[at + 1] == self.opponent:
            self.eat(at + 1)
        if self.pieces[self.player - 1] == 5:
            self.win(self.player)
        self.end_turn()

    def eat(self, at):
        self.cells[at] = EMPTY
        self.pieces[self.opponent - 1] -= 1

    def load(self):
        self.pieces = [self.cells.count(1), self.cells.count(2)]


class Eat(Fill):
    state = Eating

    def new_state(self):
        return self.state()


@breaks("own-boards-start")
class CountGoesStale(Eat):
    class state(Eating):  # noqa: N801
        def eat(self, at):
            self.cells[at] = EMPTY


@breaks("own-boards-start")
class HasNoLoad(Eat):
    class state(Eating):  # noqa: N801
        load = State.load


@breaks("own-boards-start")
class LoadForgetsTheCount(Eat):
    class state(Eating):  # noqa: N801
        def load(self):
            pass


class Shunning(Filling):
    """Sound: a player may not play in the row of the last move, unless no other has room."""

    def __init__(self, rows, cols):
        super().__init__(5, 5)
        self.last_row = -1

    def is_legal(self, at):
        free = [self.grid.row(each) for each in self.grid if self.cells[each] == EMPTY]
        is_shunned = self.grid.row(at) == self.last_row and free.count(self.last_row) < len(free)
        return self.cells[at] == EMPTY and not is_shunned

    def play(self, at):
        self.last_row = self.grid.row(at)
        Filling.play(self, at)


class Shun(Fill):
    state = Shunning


@breaks("equal-keys-have-one-future")
class LastMoveAsACache(Fill):
    class state(Shunning):  # noqa: N801
        caches = ("last_row",)


@breaks("own-boards-start")
class NamesTooLittleHistory(Fill):
    class state(Shunning):  # noqa: N801
        from_history = ()


FACTOR = 31


class Hashing(Filling):
    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        self.hash = 1

    def play(self, at):
        self.hash = self.hash * FACTOR + at
        Filling.play(self, at)

    def load(self):
        pass


class Hashes(Fill):
    """Sound: it keeps a field on which no move depends."""

    state = Hashing


# Whole states, and what a host asks for


@breaks("seed-decides-the-game")
class SecretFromTheSystem(Sound):
    has_secrets = True

    def start(self, random):
        return Start(Board(3, 3, None), state=os.urandom(8))


@breaks("apply-only-describes")
class AssignsToTheTurn(Sound):
    def cell(self, turn):
        turn.score = 1
        return turn.player


@breaks("any-view-can-show-it")
class HelpIsNoText(Sound):
    def start(self, random):
        return Start(Board(3, 3, None), layout=Layout(help=b"three in a row"))


@breaks("positions-round-trip")
class ReadsAnotherState(Sound, PositionRules):
    def start(self, random):
        return Start(Board(3, 3, None), state=0)

    def apply(self, turn, move):
        return but(super().apply(turn, move), state=turn.state + 1)

    def ending(self, turn, move):
        return Outcome.draw("out of time") if turn.state == 5 else super().ending(turn, move)

    def write_state(self, turn):
        return turn.state

    def read_state(self, board, player, written):
        return written + 1


@breaks("moves-seal-in-any-order")
class PeeksAtTheSealedMove(Meet):
    def legal_moves(self, turn):
        moves = super().legal_moves(turn)
        return [move for move in moves if move not in dict(turn._sealed).values()] or moves


@breaks("hints-are-legal")
class HintsAtTheCentre(Sound, ExplainedRules):
    def explain(self, turn):
        return Hint(Take(Position(1, 1)), [HintStep("The centre is in most lines.")])


@breaks("hints-are-legal")
class HintCannotBeDrawn(Sound, ExplainedRules):
    def explain(self, turn):
        return Hint(self.legal_moves(turn)[0], [HintStep("It is free.", {"highlight": ()})])


class Shaded(Constraint):
    def allows(self, values):
        return values[0] != 0


class ShadedEncodedWrongly(Shaded):
    def encode(self, formula):
        formula.clause([formula.literal(self.unknowns[0], v) for v in (0, 1)])


@attrs.frozen
class Copy(Genre):
    """Shade every cell."""

    size: int = option(2, low=2, high=2)

    kind = Shaded

    def unknowns(self, clues):
        return Shading(clues.positions)

    def constraints(self, clues):
        return [self.kind("it must be shaded", [at]) for at in clues.positions]

    def derive(self, blank, solution, random):
        return blank

    def deal(self, seed):
        return attrs.evolve(self, puzzle="2 2\n. .\n. .", difficulty="easy")


class EncodesTooLittle(Copy):
    kind = ShadedEncodedWrongly


class LeavesACellOpen(Copy):
    def constraints(self, clues):
        return super().constraints(clues)[1:]


class Scribbling(Filling):
    caches = ("asked",)

    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        self.asked = 0

    def is_legal(self, at):
        self.asked += 1
        return self.cells[at] == EMPTY

    def load(self):
        pass


class Scribble(Fill):
    """Sound: listing the moves writes to a cache."""

    state = Scribbling


@breaks("own-boards-start")
class CountsOnlyXsMarks(Sound):
    """The state is the empty cells and the last move, and a game is drawn when three are left."""

    def start(self, random):
        return self.start_from(Board(3, 3, None), random)

    def start_from(self, board, random):
        return Start(board, state=(sum(cell is None for _, cell in board.items()), None))

    def apply(self, turn, move):
        empty = turn.state[0] - (turn.player == "X")
        step = but(super().apply(turn, move), state=(empty, move.position))
        return but(step, outcome=step.outcome or (Outcome.draw("late") if empty < 4 else None))
