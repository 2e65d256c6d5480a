"""A position as one line: the game, the board, the player to move, and then JSON for the rest.

    tic-tac-toe X../.O./... X
    go .../.b./... white {"options":{"size":3,"komi":7.5},"cells":{"b":"black"}}

The writer reads each text back, and writes only what the rules did not work out from the board.
"""

import json
import time
from typing import Any
from urllib.parse import quote as escape
from urllib.parse import unquote

from gridkit._engine.game import Game
from gridkit._engine.internal import (
    Setup,
    bare_position,
    frame_of,
    random_state,
    restore,
    sealed_moves,
    written_state,
)
from gridkit._engine.stopwatch import Clock
from gridkit._registry.registry import Registry
from gridkit._rules.rules import Rules, check_size
from gridkit._saving import json_text
from gridkit._saving.reading import Accept, Limits, rules_and_moves
from gridkit._saving.saved_options import saved_rules, typed_options
from gridkit._saving.saved_setups import KEYS, read_setup, setup_json
from gridkit._values.errors import FormatError, GridkitError, OptionsError, quote, unknown
from gridkit._values.random import Random, checked_seed

_NOBODY = "-"
_HEADER = {"rules_version": int, "options": dict, "typed_options": dict, "seed": int}
_MOVES_TRIED = 8  # To find whether chance is about to play a part.


def dumps_position(game: Game[Any, Any]) -> str:
    """Return the present position as one line of text, which `loads_position` reads.

    It leaves out the history, the clock, and earlier boards that a rule such as superko remembers.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four", cols=4, rows=2)
        >>> _ = game.play("2")
        >>> print(dumps_position(game))
        connect-four ..../.X.. O {"options":{"cols":4,"rows":2,"connect":4}}

    Raises:
        GridkitError: The game has secrets or a sealed move, or its position would not read back
            the same. The message says what its author can add.
    """
    if not isinstance(game, Game):
        raise OptionsError(f"only a Game has a position to write, not {quote(game)}")
    _check_open(game.rules, GridkitError)
    if sealed_moves(game.turn) and not game.is_over:
        raise GridkitError("a sealed move is a secret: finish the round, or save with dumps()")
    rules, (typed, _) = game.rules, typed_options(game.rules)
    header: dict[str, Any] = {"rules_version": rules.version} if rules.version != 1 else {}
    header |= {key: v for key, v in (("options", game.options), ("typed_options", typed)) if v}
    given: dict[str, Any] = {"outcome": game.outcome} if game.is_over else {}
    if _has_chance(game):
        header["seed"], given["random"] = game.seed, random_state(game.turn.random)
    state = None if game.is_over else written_state(rules, game.turn)
    is_verbatim = state is game.turn.state
    if state is not None and not is_verbatim:
        given["state"] = state

    text, twin = _read_back(game, header, given, is_final=False)
    wanted = {"outcome": game.outcome, "score": game.score, "status": game.status}
    missing = {key: it for key, it in wanted.items() if twin and getattr(twin, key) != it}
    if is_verbatim and not game.is_over and (twin is None or twin.turn.state != state):
        missing["state"] = state
    if missing or twin is None:
        text, twin = _read_back(game, header, given | missing, is_final=True)
    if twin is None or (part := _difference(game, twin)):
        raise GridkitError(
            f"this position of {game.name} would read back with another {part}. Its author can"
            " mend that in start_from, or subclass gridkit.PositionRules; dumps() saves the game"
        )
    return text


def _check_open(rules: Rules[Any, Any], error: type[GridkitError]) -> None:
    if rules.has_secrets:
        raise error(f"{rules.name} has secrets, so it has no position text; save it with dumps()")


def _has_chance(game: Game[Any, Any]) -> bool:
    """Whether the game has drawn a random number, or one of its next few moves would."""
    drawn = frame_of(game).drawn
    if drawn != bare_position(game).undrawn:
        return True
    for move in game.legal_moves()[:_MOVES_TRIED]:
        twin = game.copy()
        twin.play(move)
        if frame_of(twin).drawn != drawn:
            return True
    return False


def _read_back(
    game: Game[Any, Any], header: dict[str, Any], given: dict[str, Any], is_final: bool
) -> tuple[str, Game[Any, Any] | None]:
    """The text, and the game that it gives. Unless this try `is_final`, that may be none."""
    rest = header | setup_json(game.rules, Setup(game.board, game.player, given))
    board, player = rest.pop("board"), rest.pop("player")
    words = [escape(game.name), board, _NOBODY if player is None else escape(player, safe="")]
    if player == _NOBODY:
        words[2] = "%2D"
    if rest:
        words.append(json.dumps(rest, separators=(",", ":"), allow_nan=False))
    text = " ".join(words)
    written = _parsed(text)
    try:
        options = written["options"], written.get("typed_options", {})
        return text, _game(saved_rules(type(game.rules), game.name, *options), written, 0, float)
    except OptionsError as error:
        if is_final:
            raise GridkitError(
                f"this position of {game.name} would not read back: {error}. Its author can accept"
                " it in start_from; dumps() saves the game"
            ) from error
        return text, None


def _difference(game: Game[Any, Any], twin: Game[Any, Any]) -> str | None:
    for part in ("options", "board", "player", "outcome", "score", "layout"):
        if getattr(game, part) != getattr(twin, part):
            return "choice of options" if part == "options" else part
    if typed_options(game.rules)[1]:
        return "choice of options"
    if {*map(str, game.legal_moves())} != {*map(str, twin.legal_moves())}:
        return "set of legal moves"
    return None


def loads_position(
    text: str | bytes,
    *,
    seed: int | None = None,
    clock: Clock = time.monotonic,
    registry: Registry | None = None,
    max_cells: int | None = None,
    accept: Accept | None = None,
) -> Game[Any, Any]:
    """Start a game at a position. Nothing that the text names is imported, opened or fetched.

    The game is assisted, has no history, and can be saved. `seed` decides the random draws to
    come; by default they are those of the game that was written, if it had met chance. The other
    arguments are those of `loads`.

    Examples:
        >>> game = loads_position('connect-four ..../.X.. O {"options":{"cols":4,"rows":2}}')
        >>> game.player, game.board[1, 1]
        ('O', 'X')

    Raises:
        FormatError: The text is damaged, past a limit, or no position of its game.
        UnknownGameError: Its game is not installed.
    """
    limits, fresh, written = Limits(max_cells, accept, registry), checked_seed(seed), _parsed(text)
    if not callable(clock):
        raise OptionsError(f"clock must be a function that gives seconds, not {quote(clock)}")
    if seed is not None and "seed" in written:
        written["random"] = f"{fresh:x}"
    try:
        with limits.game_for(written, "position") as info:
            rules, _, _ = rules_and_moves(info, written, "position")
            _check_open(rules, FormatError)
            return _game(rules, written, fresh, clock)
    except OptionsError as error:
        raise FormatError(f"the position is not valid: {error}") from None


def _parsed(text: str | bytes) -> dict[str, Any]:
    """The parts of a text, under the keys that a save has for them."""
    line = json_text.decoded(text, "the position").strip()
    words = line.split(maxsplit=3)
    if line.startswith("{"):
        raise FormatError("this is JSON, not a position; read a save with loads()")
    if len(words) < 3:
        raise FormatError(
            f"{quote(line)} is not a position; write a game, a board and the player to move, like"
            ' "tic-tac-toe X../.O./... X"'
        )
    rest = json_text.parse_object(words[3], "the end of the position") if words[3:] else {}
    for key, value in rest.items():
        if key not in (known := [*_HEADER, *KEYS[2:]]):
            raise FormatError(f"the position has {unknown('key', key, known)}")
        if key in _HEADER and type(value) is not _HEADER[key]:
            raise FormatError(f'the position is damaged: "{key}" cannot be {quote(value)}')
    player = None if words[2] == _NOBODY else unquote(words[2])
    first = {"game": unquote(words[0]), "board": words[1], "player": player}
    return {"rules_version": 1, "options": {}} | rest | first


def _game(
    rules: Rules[Any, Any], written: dict[str, Any], seed: int, clock: Clock
) -> Game[Any, Any]:
    setup, seed = read_setup(rules, written), checked_seed(written.get("seed", seed))
    game = restore(
        rules, written["game"], seed, setup, lambda game: None,
        id=None, assisted=True, elapsed=0.0, paused=False, clock=clock,
    )  # fmt: skip
    # A start_from of the rules' own may take any size, but a text that lost a row is damaged.
    check_size(rules, game.board, rules.start(Random(seed)).board)
    if setup.player is None and not game.is_over:
        raise OptionsError("nobody is to move, but the game is not over")
    return game
