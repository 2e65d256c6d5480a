"""The laws. Each is a function that examines one position, and its docstring is its statement.

They are listed from causes to effects, so that the first to fail names the mistake: rules that use
the global `random` would break undo, pickles and saves too. An author's claims are checked in the
same way, so they are in the same table.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from gridkit._rules.hints import ExplainedRules
from gridkit._rules.secrets import SecretRules, SimultaneousRules
from gridkit.compiled import ArrayRules
from gridkit.puzzles._constrained import ConstrainedRules
from gridkit.testing._claims import invariants, reference, symmetries
from gridkit.testing._laws import (
    compiled,
    history,
    hosting,
    interface,
    moves,
    play,
    puzzles,
    redeal,
    secrets,
    set_ups,
    subprocess_replay,
    transpositions,
    values,
)
from gridkit.testing._trials.trial import Trial, overrides

ENDS = "games-end"
STARTS = "every-preset-starts"
LISTED = "listed-moves-play"
NEVER_RAISE = "rules-never-raise"
VIEWS = "views-are-valid"
IMAGINED = "imagined-games-play-on"
COMPILED = "same-when-compiled"
ELSEWHERE = "same-in-another-process"
REPLAYED = COMPILED, ELSEWHERE
REFERENCE, INVARIANTS, SYMMETRIES = CLAIMS = (
    "agrees-with-reference",
    "invariants-hold",
    "symmetries-hold",
)
OWN_THEIR_CRASHES = STARTS, IMAGINED, "any-view-can-show-it"


class Law(NamedTuple):
    check: Callable[..., Any]
    """It takes a `Trial`; or, for the laws in `REPLAYED`, games to replay and the effort."""
    share: float
    """This law's share of the work budget. Playing the games has a share of 30."""
    applies: Callable[[Any], object] = bool
    """Whether it has anything to check in a rules class."""
    at_starts: bool = False
    """Whether it examines only the first position of a game."""


def games_end(trial: Trial) -> None:
    """Random play, or else the rules' `finishing_move`, ends a game within 10,000 moves."""


def _has_redeal(rules: Any) -> bool:
    return bool(rules.has_secrets) and overrides(rules, "redeal")


def _has_constraints(rules: Any) -> bool:
    return issubclass(rules, ConstrainedRules)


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
    Law(puzzles.judge_and_encoding_agree, 20, _has_constraints, at_starts=True),
    Law(puzzles.generated_puzzles_are_unique, 20, _has_constraints, at_starts=True),
    Law(play.finishing_moves_are_legal, 2, lambda rules: overrides(rules, "finishing_move")),
    Law(games_end, 0),
    Law(values.players_are_real, 100),
    Law(values.layout_fits_the_board, 2),
    Law(values.outcomes_are_consistent, 100),
    Law(values.status_is_a_value, 1.5),
    Law(play.rounds_are_simultaneous, 6, lambda rules: issubclass(rules, SimultaneousRules)),
    Law(hosting.moves_seal_in_any_order, 2, lambda rules: issubclass(rules, SimultaneousRules)),
    Law(moves.notation_round_trips, 8),
    Law(moves.unlisted_moves_are_refused, 25),
    Law(moves.refusal_changes_nothing, 0.4),
    Law(moves.equal_moves_play_alike, 0.7),
    Law(history.diffs_are_exact, 1),
    Law(history.undo_restores_everything, 0.4),
    Law(history.pickles_round_trip, 0.7),
    Law(history.saves_round_trip, 1),
    Law(hosting.games_can_be_ended, 0.4),
    Law(set_ups.own_boards_start, 4, _takes_boards),
    Law(set_ups.positions_round_trip, 0.7, lambda rules: not rules.has_secrets),
    Law(transpositions.equal_keys_have_one_future, 6),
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
    Law(hosting.descriptions_keep_secrets, 1.5, lambda rules: rules.has_secrets),
    Law(hosting.hints_are_legal, 3, lambda rules: issubclass(rules, ExplainedRules)),
    Law(reference.agrees_with_reference, math.inf),
    Law(invariants.invariants_hold, math.inf),
    Law(symmetries.symmetries_hold, math.inf),
    Law(compiled.same_when_compiled, 0, lambda rules: issubclass(rules, ArrayRules)),
    Law(subprocess_replay.same_in_another_process, 0),
)

ALL: Mapping[str, Law] = {law.check.__name__.replace("_", "-"): law for law in _IN_ORDER}

LAWS: Mapping[str, str] = MappingProxyType(
    {name: inspect.getdoc(law.check) or "" for name, law in ALL.items() if name not in CLAIMS}
)
"""The statement of each law, by name, from causes to effects."""
