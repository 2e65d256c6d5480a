"""The hashes in a save: a checksum of how it began, and a digest of the position that it reached.

The digest covers every field of every cell, and does not say which fields those were. So when it
differs, the cells may only have gained fields: we look for fields whose omission makes it match.
"""

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gridkit._engine.game import Game
from gridkit._values.plain import Keep, plain

# The search ends after this many tries, or after this many cells in all if that comes first.
_MAX_TRIES, _MAX_CELLS, _MIN_TRIES = 1000, 200_000, 8

_CHECKED = "seed", "options", "start", "end", "redo_end", "movers"

_Fields = frozenset[tuple[type, str]]


def digest(game: Game[Any, Any], keep: Keep | None = None) -> str:
    """A hash of what players see. The rules' state and wording are left out, so they can change."""
    ending = game.outcome and (game.outcome.winner, game.outcome.is_draw)
    rows = game.board.to_rows()
    distinct = {id(cell): cell for row in rows for cell in row}  # Not by ==, as 1 == True.
    forms = {key: plain(cell, keep) for key, cell in distinct.items()}
    cells = [[forms[id(cell)] for cell in row] for row in rows]
    return _hash([cells, *plain([game.player, ending, game.score])])


def checksum(save: Mapping[str, Any]) -> str:
    """A hash of the parts of a save that could be damaged without spoiling its last position."""
    parts = {key: save[key] for key in _CHECKED if key in save}
    # A tool that rewrites JSON may turn 7.0 into 7.
    return _hash(json.loads(json.dumps(parts), parse_float=_whole_as_integer))


def _whole_as_integer(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _hash(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def has_digest(game: Game[Any, Any], saved: str) -> bool:
    """Whether `saved` is the digest of this position, with today's cell fields or fewer."""
    classes: dict[type, Sequence[str]] = {}

    def note(kind: type, names: Sequence[str]) -> Sequence[str]:
        classes[kind] = names
        return names

    if digest(game, note) == saved:
        return True
    tries = min(_MAX_TRIES, max(_MIN_TRIES, _MAX_CELLS // (game.board.rows * game.board.cols)))
    return any(
        digest(game, _without(fields)) == saved
        for fields in itertools.islice(_maybe_new(classes), tries)
    )


def _without(fields: _Fields) -> Keep:
    return lambda kind, names: [name for name in names if (kind, name) not in fields]


def _maybe_new(classes: dict[type, Sequence[str]]) -> Iterator[_Fields]:
    """Sets of fields that may be new, the likeliest first: the last of a class, then any few."""
    tails = [
        frozenset((kind, name) for name in names[-count:])
        for count in range(1, max(map(len, classes.values()), default=0))
        for kind, names in classes.items()
        if count < len(names)
    ]
    fields = [(kind, name) for kind, names in classes.items() for name in reversed(names)]
    # A field of a base class arrives in all its subclasses at once.
    shared = [frozenset(field for field in fields if field[1] == name) for _, name in fields]
    groups = list(dict.fromkeys([*tails, *shared, *(frozenset([field]) for field in fields)]))
    combinations = itertools.chain.from_iterable(
        itertools.combinations(groups, count) for count in range(1, len(groups) + 1)
    )
    seen = set()
    for chosen in itertools.islice(combinations, 50 * _MAX_TRIES):
        if (union := frozenset().union(*chosen)) not in seen:
            seen.add(union)
            yield union
