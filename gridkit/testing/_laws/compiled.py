"""The law that array rules give the same game in Python and compiled.

Compiled rules check every index, so a bad one is an error here and not a crash.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from gridkit._arrays.machine import _shared
from gridkit._engine.internal import frame_of
from gridkit._values.errors import PluginError
from gridkit.compiled import compile_rules, set_backend
from gridkit.testing._trials.comparing import difference, standing
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, UncheckedError
from gridkit.testing._trials.whole_states import state_fields

_MOVES = 1500


def as_python() -> contextlib.AbstractContextManager[None]:
    """Keep array rules from being compiled, so that the probes see them run."""
    _shared.cache_clear()  # Tables that earlier games filled would change the work and the report.
    return set_backend("python")


def same_when_compiled(games: Sequence[tuple[Subject, AnyGame]], effort: float) -> Failure | None:
    """Array rules have the same state in Python and compiled, and every index is in bounds."""
    left, scratch = _MOVES * effort, set[str]()
    for subject, game in games:
        seed, moves = game.seed, game.history
        try:
            compile_rules(game.rules)
        except (ImportError, PluginError) as error:
            raise UncheckedError(error) from error
        with set_backend("python"):
            expected = list(_standings(subject.create(seed), moves, scratch))
        count = 0
        try:
            with set_backend("compiled"):
                for found in _standings(subject.create(seed), moves, set()):
                    if what := difference(found, _without(expected[count], scratch)):
                        raise BrokenLawError(
                            f"compiled, there is a difference in {what}\nLook for an integer past"
                            " 64 bits, or a global or a field that changes."
                        )
                    count += 1
        except Exception as error:
            if not isinstance(error, BrokenLawError):
                error = BrokenLawError(f"compiled, {error}").with_traceback(error.__traceback__)
            return Failure("same-when-compiled", subject, seed, moves[:count], error)
        if (left := left - len(moves) - 1) < 0:
            break
    return None


def _standings(
    game: AnyGame, moves: Sequence[Any], scratch: set[str]
) -> Iterator[dict[str, object]]:
    yield _whole(game, scratch)
    for move in moves:
        changes = game.play(move).positions
        drawn = frame_of(game).drawn
        yield _whole(game, scratch) | {"order of changes": changes, "random draws": drawn}


def _whole(game: AnyGame, scratch: set[str]) -> dict[str, object]:
    """All of a position. It adds to `scratch` the fields that merely listing the moves changes."""
    before, shown, after = state_fields(game), standing(game), state_fields(game)
    scratch.update(f"field {name}" for name in after if after[name] != before.get(name))
    return shown | {f"field {name}": value for name, value in after.items()} | {"key": game.key()}


def _without(facts: dict[str, object], names: set[str]) -> dict[str, object]:
    return {name: value for name, value in facts.items() if name not in names}
