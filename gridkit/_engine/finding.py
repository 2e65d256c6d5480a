"""Finding the move that free text names, such as a chat message or a language model's answer.

The text is cut into tokens: words, and single marks of punctuation. A *mention* is a run of tokens
that spells a move. One that lies inside a longer mention does not count, nor does one that is
joined to other words, like the 4 of "4-in-a-row".
"""

import contextlib
import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.notation import MAX_NOTATION
from gridkit._engine.view import View
from gridkit._values.diff import MoveT
from gridkit._values.errors import GridkitError, OptionsError, quote

MAX_TEXT = 100_000
_MAX_PARSED = 300  # Different runs of tokens that the game is asked to read.
_TOKEN = re.compile(r"\d+(?:\.\d+)+|[^\W_]+(?:'[^\W_]+)*|\S")
_JOINED_BEFORE = re.compile(r"(?:[^\W_][-+=/]|(?<![-\w])-)\Z")
_JOINED_AFTER = re.compile(r"[-+=/][^\W_]")
_PLAIN = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-") | {"\u2019": "'"})


def find_move(
    game: Game[Any, MoveT] | View[Any, MoveT], text: str, *, legal: bool = True
) -> MoveT | None:
    """The legal move that free text names; `None` if it names none, or more than one.

    It looks for the game's notation, whatever the spacing, letter case and Markdown around it. It
    does not follow the sense, so "not 4" names 4.

    Args:
        game: A game, or a view for its seat's moves.
        text: Any text of up to 100,000 characters. A longer one names no move.
        legal: If false, and no legal move is named, return the one illegal move that is. Playing
            it raises the error that says why it is illegal.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> find_move(game, "I'll take column **4**."), find_move(game, "3 or 4")
        (Drop(3), None)
    """
    if not isinstance(game, Game | View):
        raise OptionsError(f"find_move needs a game or a view, not {quote(game)}")
    if not isinstance(text, str):
        raise OptionsError(f"find_move needs text, not {quote(text)}")
    if len(text) > MAX_TEXT or not (moves := game.legal_moves()):
        return None
    referee: Any = game._game if isinstance(game, View) else game
    player = (game.seat if isinstance(game, View) else None) or game.player
    parse = functools.partial(referee._parse_as, player)
    mentioned = _Reader(moves, parse).moves_in(_plain(text))
    allowed = {str(move): move for move in moves}
    named = [allowed[notation] for notation in mentioned if notation in allowed]
    if not (named or legal):
        named = list(mentioned.values())
    return named[0] if len(named) == 1 else None


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    text = re.sub(r"\brow (\d+),? (?:and )?col(?:umn)? (\d+)", r"r\1c\2", text, flags=re.I)
    return re.sub(r"(?<=\d)(?: to | ?(?:->|\u2192) ?)(?=[a-z]?\d)", "-", text, flags=re.I)


def _squeezed(text: str) -> str:
    """Without the spaces that do not part two words or two numbers: "11 - 15" is "11-15"."""
    text = " ".join(text.split())
    return re.sub(r"(?<=\W) | (?=\W)|(?<=\d) (?=\D)|(?<=\D)(?<!\b[aAI]) (?=\d)", "", text)


class _Reader:
    def __init__(self, moves: Iterable[Any], parse: Callable[[str], Any]) -> None:
        self._parse, self._parsed = parse, dict[str, list[Any]]()
        self._listed: dict[str, list[Any]] = {}
        self._words, self._most_tokens = set[str](), 1
        for move in moves:
            notation = _plain(str(move))
            self._listed.setdefault(_squeezed(notation).casefold(), []).append(move)
            self._words.update(_TOKEN.findall(notation.casefold()))
            pieces = re.findall(r"\d+|[^\W\d]+|\S", notation)
            self._most_tokens = max(self._most_tokens, len(pieces))

    def moves_in(self, text: str) -> dict[str, Any]:
        """The moves that are mentioned, legal or not, by their notation."""
        if found := self._read(text.strip(), is_likely=True):
            return {str(move): move for move in found}
        moves, reached = dict[str, Any](), 0
        for end, found in self._mentions(text):
            if end > reached:
                moves |= {str(move): move for move in found}
                reached = end
        return moves

    def _mentions(self, text: str) -> Iterator[tuple[int, list[Any]]]:
        """The longest mention that starts at each token: where it ends, and its moves."""
        tokens = list(_TOKEN.finditer(text))
        is_likely = [self._is_likely(token[0]) for token in tokens]
        for first, token in enumerate(tokens):
            start = token.start()
            if _JOINED_BEFORE.search(text[max(start - 2, 0) : start]):
                continue
            for last in reversed(range(first, min(first + self._most_tokens, len(tokens)))):
                end = tokens[last].end()
                if _JOINED_AFTER.match(text, end):
                    continue
                if found := self._read(text[start:end], all(is_likely[first : last + 1])):
                    yield end, found
                    break

    def _is_likely(self, token: str) -> bool:
        """Whether a token looks like part of a move."""
        return token.casefold() in self._words or token in "-x" or any(map(str.isdigit, token))

    def _read(self, text: str, is_likely: bool) -> list[Any]:
        """The moves that `text` may spell. Only a likely text is given to the game's parser."""
        if len(text) > MAX_NOTATION:
            return []
        squeezed = _squeezed(text)
        if listed := self._listed.get(squeezed.casefold()):
            return [move for move in listed if _squeezed(_plain(str(move))) == squeezed] or listed
        if is_likely and text not in self._parsed and len(self._parsed) < _MAX_PARSED:
            self._parsed[text] = []
            for spelling in dict.fromkeys((text, squeezed)):
                with contextlib.suppress(GridkitError):
                    self._parsed[text] = [self._parse(spelling)]
                    break
        return self._parsed.get(text, [])
