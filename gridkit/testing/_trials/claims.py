"""What an author claims of a game, as `check_game` was given it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from gridkit._engine.game import Game
from gridkit._registry.registry import AnyRules, GameInfo, Registry, game_info
from gridkit._symmetry import claimed_names
from gridkit._values.errors import OptionsError, quote

Invariant = Callable[[Game[Any, Any]], object]


class Claims(NamedTuple):
    reference: GameInfo | None = None
    keeps_its_options: bool = False
    """Whether the reference came as a rules object, whose options stand for the game's."""
    invariants: tuple[Invariant, ...] = ()
    symmetries: tuple[str, ...] = ()


def checked_claims(
    reference: AnyRules | None,
    invariants: Invariant | Iterable[Invariant] | None,
    symmetries: str | Iterable[str] | None,
    registry: Registry | None,
) -> Claims:
    functions: Any = invariants or ()
    if callable(functions) or not isinstance(functions, Iterable):
        functions = [functions]
    functions = tuple(functions)
    for function in functions:
        if not callable(function):
            raise OptionsError(f"an invariant is a function of a game, not {quote(function)}")
    if isinstance(reference, str) and registry is not None and reference not in registry.names():
        registry = None  # An installed game can be the reference for one in a registry.
    return Claims(
        None if reference is None else game_info(reference, registry),
        not isinstance(reference, str | type | None),
        functions,
        tuple(claimed_names(symmetries or ())),
    )
