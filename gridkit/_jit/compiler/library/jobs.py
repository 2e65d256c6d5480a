"""What the kernels ask of a game's rules, and the compiled forms of gridkit's own functions."""

from typing import Any

from gridkit._arrays.parts import zobrist
from gridkit._arrays.state import keep_reason
from gridkit._arrays.tables import TOO_MANY_ACTIONS
from gridkit._jit.compiler import primitives as raw
from gridkit._jit.jobs import BEGIN, FAILED, LIST, MARK, PLAY
from gridkit._values.random import Random

_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_MIXERS = 0xBF58476D1CE4E5B9 - (1 << 64), 0x94D049BB133111EB - (1 << 64)


def run(state: Any, has_test: Any, job: int, argument: int, buffer: int, random: int) -> Any:
    """See `gridkit._jit.jobs`. `has_test` is `None` if the state has no `is_legal` of its own."""
    if job == PLAY:
        raw.allow_moving(random, buffer)
        state.play(argument)
        return 0
    if job == BEGIN:
        raw.allow_moving(random, buffer)
        state.set_up()
        return 0
    out = raw.words_at(buffer, argument)
    if has_test is not None and job != LIST:
        pool = state.actions._indexes if hasattr(state.actions, "_indexes") else state.actions
        if job == MARK:
            for i, action in enumerate(pool):
                raw.put_at(out, i, 1 if state.is_legal(action) else 0)
            return len(pool)
        # Drawing until an action is legal is uniform, and mostly far cheaper than listing.
        guess = _mixed(raw.next_counter(random, _GOLDEN))
        for _ in range(2 * len(pool)):
            action = raw.item_at(pool, raw.high_product(guess, len(pool)))
            if state.is_legal(action):
                return _returnable(action)
            # Knuth's LCG, which stays in a register. No game's seed depends on it.
            guess = raw.wrapping_multiply(guess, 6364136223846793005)
            guess = raw.wrapping_add(guess, 1442695040888963407)
    count = _listed(state, buffer, argument)
    if job == LIST:
        return count
    if count == 0:
        raise ValueError("no action is legal, but the game is not over")
    return _returnable(raw.item_at(out, _below(random, count)))


def _returnable(action: Any) -> Any:
    if action == FAILED:
        raise OverflowError("an action must be above -2**63")
    return raw.as_index(action)


def _listed(state: Any, buffer: int, room: int) -> int:
    legal = raw.list_at(buffer, room)
    if state.list_actions(legal) is not None and not legal:
        raise TypeError("list_actions must append to `legal`, not return or yield the actions")
    if len(legal) > room:
        raise IndexError(TOO_MANY_ACTIONS)
    if not raw.lies_at(legal, buffer):
        for i, action in enumerate([raw.as_index(action) for action in legal]):
            raw.put_at(raw.words_at(buffer, room), i, action)
    return len(legal)


def _mixed(z: int) -> Any:
    z = raw.wrapping_multiply(z ^ raw.unsigned_right(z, 30), _MIXERS[0])
    z = raw.wrapping_multiply(z ^ raw.unsigned_right(z, 27), _MIXERS[1])
    return z ^ raw.unsigned_right(z, 31)


def _below(random: int, n: int) -> Any:
    while True:
        output = _mixed(raw.next_counter(random, _GOLDEN))
        low = raw.wrapping_multiply(output, n)
        if not (raw.unsigned_less(low, n) and low < raw.unsigned_remainder(-n, n)):
            return raw.high_product(output, n)


def _random_below(self: Any, n: int) -> Any:
    if n < 1:
        raise ValueError("below() needs a positive number")
    return _below(raw.random_address(), raw.as_index(n))


def _zobrist(at: int, code: int) -> Any:
    if not code:
        return 0
    seed = raw.as_index(at * 256 + code)
    if seed < 0:
        raise ValueError("zobrist() takes no negative numbers")
    return raw.unsigned_right(_mixed(raw.wrapping_add(seed, _GOLDEN)), 1)


def _keep_reason(state: Any, reason: Any) -> None:
    if not isinstance(reason, str):
        raw.refuse("the reason for an ending must be text")
    state._gave_reason = bool(reason)


REPLACEMENTS: dict[Any, Any] = {
    Random.below: _random_below,
    keep_reason: _keep_reason,
    zobrist: _zobrist,
}
