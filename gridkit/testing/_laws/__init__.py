"""The laws. Each is a function that examines one position, and its docstring is its statement.

They are listed from causes to effects, so that the first to fail names the mistake: rules that use
the global `random` would break undo, pickles and saves too.
"""

import inspect
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from gridkit._rules.secrets import SecretRules, SimultaneousRules
from gridkit.compiled import ArrayRules
from gridkit.testing._laws import history, interface, moves, play, redeal, secrets, values
from gridkit.testing._trials.trial import Trial, overrides

ENDS = "games-end"
STARTS = "every-preset-starts"
LISTED = "listed-moves-play"
NEVER_RAISE = "rules-never-raise"
VIEWS = "views-are-valid"
IMAGINED = "imagined-games-play-on"
COMPILED = "same-when-compiled"
ELSEWHERE = "same-in-another-process"
OWN_THEIR_CRASHES = STARTS, IMAGINED, "any-view-can-show-it"


class Law(NamedTuple):
    check: Callable[[Trial], None]
    share: float
    """The work that it may take, where playing takes 30. A cheap law sees every position."""
    applies: Callable[[Any], object] = bool
    """Whether it has anything to check in a rules class."""


def games_end(trial: Trial) -> None:
    """Random play, or else the rules' `finishing_move`, ends a game within 10,000 moves."""


def same_when_compiled(trial: Trial) -> None:
    """Array rules give the same game in Python and compiled, and every index is in bounds."""


def same_in_another_process(trial: Trial) -> None:
    """A process with other hashes and clocks gets the same game, in the same order."""


def _has_redeal(rules: Any) -> bool:
    return bool(rules.has_secrets) and overrides(rules, "redeal")


def _takes_boards(rules: Any) -> bool:
    return overrides(rules, "start_from") and not rules.has_secrets


_IN_ORDER = (
    Law(values.every_preset_starts, 0),
    Law(values.cells_are_immutable, 1),
    Law(values.state_is_immutable, 1),
    Law(values.moves_are_values, 0.7),
    Law(play.asking_changes_nothing, 1),
    Law(play.seed_decides_the_game, 1.5),
    Law(play.games_share_nothing, 1),
    Law(play.apply_only_describes, 1),
    Law(play.a_live_game_has_a_move, 100),
    Law(moves.moves_are_distinct, 5),
    Law(moves.listed_moves_play, 10),
    Law(play.rules_never_raise, 4),
    Law(play.finishing_moves_are_legal, 2, lambda rules: overrides(rules, "finishing_move")),
    Law(games_end, 0),
    Law(values.players_are_real, 100),
    Law(values.layout_fits_the_board, 2),
    Law(values.outcomes_are_consistent, 100),
    Law(values.status_is_a_value, 1.5),
    Law(play.rounds_are_simultaneous, 6, lambda rules: issubclass(rules, SimultaneousRules)),
    Law(moves.notation_round_trips, 8),
    Law(moves.unlisted_moves_are_refused, 25),
    Law(moves.refusal_changes_nothing, 0.4),
    Law(moves.equal_moves_play_alike, 0.7),
    Law(history.diffs_are_exact, 1),
    Law(history.undo_restores_everything, 0.4),
    Law(history.pickles_round_trip, 0.7),
    Law(history.saves_round_trip, 1),
    Law(history.own_boards_start, 0.5, _takes_boards),
    Law(play.equal_keys_have_one_future, 1),
    Law(secrets.secrets_are_declared, 1, lambda rules: not rules.has_secrets),
    Law(secrets.cells_hide_nothing, 1.5),
    Law(secrets.views_are_valid, 5, lambda rules: issubclass(rules, SecretRules)),
    Law(secrets.views_keep_secrets, 8, lambda rules: rules.has_secrets),
    Law(redeal.imagined_games_play_on, 5, _has_redeal),
    Law(redeal.redeal_fits_what_was_seen, 8, _has_redeal),
    Law(redeal.redeal_ignores_the_truth, 6, _has_redeal),
    Law(secrets.reveals_are_marked, 5, lambda rules: rules.has_secrets),
    Law(interface.any_view_can_play_it, 10),
    Law(interface.any_view_can_show_it, 0.7),
    Law(interface.learning_hooks_are_complete, 2),
    Law(same_when_compiled, 0, lambda rules: issubclass(rules, ArrayRules)),
    Law(same_in_another_process, 0),
)

ALL: Mapping[str, Law] = {law.check.__name__.replace("_", "-"): law for law in _IN_ORDER}

LAWS: Mapping[str, str] = MappingProxyType(
    {name: inspect.getdoc(law.check) or "" for name, law in ALL.items()}
)
"""The statement of each law, by name, from causes to effects."""
