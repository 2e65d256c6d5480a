"""The claim that some functions of a game hold at every position."""

from gridkit.testing._trials.trial import BrokenLawError, Trial


def invariants_hold(trial: Trial) -> None:
    """No invariant raises or returns `False`."""
    for invariant in trial.subject.claims.invariants:
        name = getattr(invariant, "__name__", None) or repr(invariant)
        if name == "<lambda>":
            name = f"invariants[{trial.subject.claims.invariants.index(invariant)}]"
        try:
            result = invariant(trial.game.copy())
            holds = result is None or bool(result)
        except Exception as error:
            raise BrokenLawError(f"{name} raises {error!r}") from error
        if not holds:
            raise BrokenLawError(f"{name} returns {result!r}")
