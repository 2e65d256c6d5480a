"""The claim that a game has symmetries. Each game is played beside its image, move for move.

A move's image is the legal move of the image game that has the matching effect, so nothing rests on
notation. Chance breaks the match, as a tile need not land on the mirrored cell. From there on, each
board and its image are set up afresh, and only what chance leaves certain is compared.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from gridkit._engine.game import Game
from gridkit._engine.internal import altered, bare_position, frame_of, sealed_moves
from gridkit._rules.secrets import SimultaneousRules
from gridkit._symmetry import Symmetry, can_set_up, symmetries_of
from gridkit._values.errors import GridkitError, OptionsError
from gridkit._values.position import Position
from gridkit.testing._claims.following import follow
from gridkit.testing._trials.indistinguishable_games import after, drew
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, written

# What chance decides looks certain on both sides, and unequal, less than once in 4**_DRAWS tries.
_DRAWS = 20
_UNKNOWN: Any = object()


class Image(NamedTuple):
    game: AnyGame | None
    """The image game; `None` once chance has broken the match."""
    sealed: tuple[tuple[str, Any], ...] = ()
    """The images of this round's simultaneous moves. They are played when the last is in."""
    guess: str | None = None
    """A move so far that named a place but changed no cell, so that its image was a guess."""


def symmetries_hold(trial: Trial) -> None:
    """The image of a game under each symmetry is a game too, with the matching result."""
    for claim in trial.subject.claims.symmetries:
        matchers = trial.subject.memory.about(trial.game.rules).matchers
        try:
            if claim not in matchers:
                matchers[claim] = Matcher(*symmetries_of(trial.game, claim))
            matcher = matchers[claim]
            image = follow(trial, claim, matcher.begin, matcher.advance)
        except OptionsError:  # It does not apply to these options, such as an oblong board.
            continue
        if image.guess is None:
            matcher.examine(trial, image)
        elif image.game is None:
            trial.advice.add(
                f'"{claim}" is not fully checked: some moves name a place but change no cell, so'
                " the board does not show their images"
            )


class Matcher:
    """Finds the images of one game's moves, and learns those of cells such as "K" and "k"."""

    def __init__(self, symmetry: Symmetry) -> None:
        self._symmetry = symmetry
        self._cells: dict[Any, Any] = {None: None}
        self._moves: dict[Any, Any] = {}
        self._inputs: dict[Any, set[Hashable]] = {}

    def begin(self, game: AnyGame) -> Image:
        """The image of a first position. Raises `OptionsError` if it cannot be set up."""
        symmetry, board = self._symmetry, game.board
        if symmetry.seats_on:  # A first board that is its own image shows which pieces pair up.
            self._pair_cells([(cell, board[symmetry.position(at)]) for at, cell in board.items()])
        image = symmetry.start(game, self._cells)
        self._pair_cells([(c, image.board[symmetry.position(at)]) for at, c in board.items()])
        if what := self._difference(game, image, ()):
            raise self._failure(f"at the start, {what}", game, image)
        return Image(image)

    def advance(self, image: Image, before: AnyGame, game: AnyGame) -> Image:
        if image.game is None:
            return image
        move = frame_of(game).move
        if not isinstance(game.rules, SimultaneousRules):
            guess = image.guess or (str(move) if _is_unseen(game) else None)
            try:
                return Image(self._match(before, move, image.game, game), guess=guess)
            except BrokenLawError:
                if image.guess is None:
                    raise
                return Image(None, guess=image.guess)
        seat = self._symmetry.player(before.player)
        legal = bare_position(image.game).moves_of(seat)
        sealed = (*image.sealed, (seat, next(self._candidates(game, move, legal), None)))
        if sealed_moves(game.turn):
            return Image(image.game, sealed)
        played = image.game.copy()
        for _ in sealed:
            played.play(dict(sealed)[played.player or ""])
        what = self._difference(game, played, game.board.positions(), learns=True)
        if what and not drew(game):
            raise self._failure(what, game, played)
        return Image(None if what else played)

    def examine(self, trial: Trial, image: Image) -> None:
        """Match moves that the game may not take: one whose image has gone, and a sample."""
        game, other = trial.game, image.game
        if game.is_over or isinstance(game.rules, SimultaneousRules):
            return
        if other is None:
            if not can_set_up(game):
                return
            try:
                game = Game(game.rules, seed=0, board=game.board.snapshot(), player=game.player)
                other = self._symmetry.start(game, self._cells)
            except GridkitError:
                return
            if what := self._difference(game, other, ()):
                raise self._failure(f"set up on this board, {what}", game, other)
        legal = set(other.legal_moves())
        samples = trial.suspects or (trial.now_and_then(6) and not trial.is_large_variant)
        gone = [m for m in game.legal_moves() if m in self._moves and self._moves[m] not in legal]
        for move in [
            *gone[:1],
            *(trial.moves(1) if samples else ()),
        ]:
            if move in game.legal_moves():
                try:
                    self._match(game, move, other, after(game, move))
                except BrokenLawError as error:
                    error.suspects = (move,)
                    raise error.at(after(trial.game, move)) from None

    def _match(self, game: AnyGame, move: Any, image: AnyGame, played: AnyGame) -> AnyGame | None:
        """The image after the matching move; `None` if only chance keeps the two apart."""
        changed, legal = frame_of(played).diff.positions, image.legal_moves()
        tried: list[tuple[Any, AnyGame]] = []
        for candidate in self._candidates(game, move, legal):
            tried.append((candidate, reached := after(image, candidate)))
            if not self._difference(played, reached, changed):
                self._moves[move] = candidate
                return reached
        for candidate, reached in tried:
            if not self._difference(played, reached, changed, learns=True):
                self._moves[move] = candidate
                return reached
        for candidate, reached in tried:
            is_chance = drew(played) or drew(reached)
            if is_chance and self._may_match(game, move, image, candidate):
                self._moves[move] = candidate
                return None
        nearest, reached = tried[0]
        what = self._difference(played, reached, changed)
        raise self._failure(f"no move matches {move}: after {nearest}, {what}", played, reached)

    def _candidates(self, game: AnyGame, move: Any, legal: Sequence[Any]) -> Iterator[Any]:
        """The legal moves, likeliest first. The last match usually serves, and saves sorting."""
        last = self._moves.get(move, _UNKNOWN)
        if last in legal:
            yield last
        likely = self._symmetry.likely_moves(move, game.rules, legal, self._inputs)
        yield from (each for each in likely if each != last)

    def _may_match(self, game: AnyGame, move: Any, image: AnyGame, candidate: Any) -> bool:
        """Whether two moves agree on all that stays the same over many random draws."""
        symmetry, first, doubts = self._symmetry, None, set[Hashable]()
        for seed in range(_DRAWS):
            own = after(altered(game, drawn=seed), move)
            other = after(altered(image, drawn=seed + _DRAWS), candidate)
            pairs: dict[Hashable, tuple[Any, Any]] = {
                at: (self._cell(cell), other.board[symmetry.position(at)])
                for at, cell in own.board.items()
            }
            pairs |= self._standing(own, other)
            if first is None:
                first, doubts = pairs, {key for key, (a, b) in pairs.items() if a != b}
            doubts = {key for key in doubts if pairs.get(key) == first[key]}
            if not doubts:
                return True
        return False

    def _standing(self, game: AnyGame, image: AnyGame) -> dict[Hashable, tuple[Any, Any]]:
        """What should be so in the image, and what is."""
        player, expected = self._symmetry.player, None
        if game.is_over:
            expected = {player(name): value for name, value in game.returns().items()}
        return {
            "result": (expected or "undecided", image.returns() if image.is_over else "undecided"),
            "players to move": (set(map(player, game.waiting_for)), set(image.waiting_for)),
            "score": (game.score, image.score),
            "number of legal moves": (
                [_count(game, name) for name in game.waiting_for],
                [_count(image, player(name)) for name in game.waiting_for],
            ),
        }

    def _difference(
        self, game: AnyGame, image: AnyGame, changed: Sequence[Position], *, learns: bool = False
    ) -> str | None:
        """How `image` fails to be the image of `game`, given the cells that its move changed."""
        places = {self._symmetry.position(at): at for at in changed}
        for at, before, _ in frame_of(image).diff:
            if at not in places:
                return f"{at.notation} should still hold {before!r}"
        pairs = [(game.board[at], image.board[place]) for place, at in places.items()]
        for place, (cell, found) in zip(places, pairs, strict=True):
            if self._cell(cell) != found and not (learns and self._can_pair(cell, found)):
                return f"{place.notation} should hold {self._cell(cell)!r}"
        for name, (expected, found) in self._standing(game, image).items():
            if expected != found:
                if name == "number of legal moves":
                    return self._moves_difference(game, image)
                return f"the {name} should be {expected}, and not {found}"
        return None if self._pair_cells(pairs) else "its cells do not pair up"

    def _moves_difference(self, game: AnyGame, image: AnyGame) -> str:
        own, other = (written(each.legal_moves()) for each in (game, image))
        lists = f": {own} and {other}" * (len(own) + len(other) < 24)
        return f"the game has {len(own)} legal moves, and its image {len(other)}{lists}"

    def _cell(self, cell: Any) -> Any:
        image = self._cells.get(cell, _UNKNOWN)
        return self._symmetry.cell(cell) if image is _UNKNOWN else image

    def _can_pair(self, cell: Any, image: Any) -> bool:
        """Whether both cells are new, and hold nothing that tells what their images are."""
        is_new = cell not in self._cells and image not in self._cells.values()
        return is_new and all(self._symmetry.cell(each) == each for each in (cell, image))

    def _pair_cells(self, pairs: Sequence[tuple[Any, Any]]) -> bool:
        """Remember these images of cells, unless they contradict each other or what is known."""
        new: dict[Any, Any] = {}
        for cell, image in pairs:
            if self._cell(cell) != image and not self._can_pair(cell, image):
                return False
            if cell not in self._cells and new.setdefault(cell, image) != image:
                return False
        self._cells |= new
        return True

    def _failure(self, what: str, game: AnyGame, image: AnyGame) -> BrokenLawError:
        boards = (
            f"The game:\n{game.board}\nIts image, after {written(image.history)}:\n{image.board}"
        )
        return BrokenLawError(f'under "{self._symmetry.name}", {what}\n{boards}')


def _is_unseen(game: AnyGame) -> bool:
    frame = frame_of(game)
    return not len(frame.diff) and any(each.path for each in game.rules.gestures(frame.move))


def _count(game: AnyGame, player: str) -> int:
    if player == game.player:
        return len(game.legal_moves())
    return len(bare_position(game).moves_of(player)) if player in game.waiting_for else 0
