"""Steps many games of array rules, and writes their observations and masks.

It allocates nothing, so Numba's reference counting is off: that would cost more than a move.
"""

import functools
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import typeof, types

from gridkit._arrays.batch_tables import (
    BEGIN,
    END,
    GOLDEN,
    MORE,
    NO_CELL,
    PLAY,
    SEED_SPAN,
    SKIP,
    UNKNOWN,
    UNLISTED,
    Description,
    Index,
    Results,
    Shared,
    Slots,
)
from gridkit._jit import calls_kernel as rules
from gridkit._jit.decorators import intrinsic, jit
from gridkit._jit.numba_internals import array_address

_kernel = functools.partial(jit, _nrt=False)
_part = functools.partial(jit, _nrt=False, cache=False, forceinline=True)


def warm_up() -> None:
    """Compile the kernels, by stepping no games with arguments of the usual types."""
    words, program = np.zeros(0, np.int64), np.zeros(0, np.int64)
    program.flags.writeable = False
    game = Description(
        program, words, cells_start=0, cells=np.zeros(0, np.uint32),
        palette=np.zeros((0, 0, 0), np.float32), depth=0, click_plane=0, actions=words,
        can_mark=False, pays_score=False, illegal_loses=False, max_steps=0,
    )  # fmt: skip
    tables = game, Index.of_numbers({}), Slots.blank(0, 0, 0, 0), Shared.blank(0, 0)
    step(*tables, np.zeros(0, np.int8), words, Results.blank(0, 0, 0))
    cast("Any", list_actions).compile(tuple(map(typeof, (program, words, words))))


@_kernel
def step(game: Any, index: Any, slots: Any, shared: Any, jobs: Any, actions: Any, out: Any) -> int:
    """Do each slot's job, then show it. Returns how many slots met an action that `index` lacks."""
    unknown = 0
    for i in range(len(jobs)):
        if jobs[i] == SKIP:
            continue
        state = slots.states[i]
        if jobs[i] == BEGIN:
            _begin(game, slots, shared, i, state)
        elif jobs[i] == PLAY:
            _act(game, slots, shared, i, state, actions[i], out)
        if not rules.is_over(state):
            shared.players[i] = rules.mover(state)
        _paint(game, state, shared.players[i], out.arrays, i)
        unknown += not _mask(game, index, slots, shared, i, state)
        for k in range(slots.click_counts[i]):
            out.arrays[i, slots.clicks[i, k] * game.depth + game.click_plane] = 1
    return unknown


@_part
def _begin(game: Any, slots: Any, shared: Any, i: int, state: Any) -> None:
    slots.randoms[i, 0] = shared.seeds[i]
    shared.seeds[i] = rules.below(shared.streams[i], SEED_SPAN)
    for word in range(len(state)):
        state[word] = game.blank[word]
    rules.begin(game.program, state, slots.randoms[i])
    slots.steps[i] = shared.players[i] = slots.click_counts[i] = 0
    slots.forfeited[i] = False


@_part
def _act(game: Any, slots: Any, shared: Any, i: int, state: Any, action: int, out: Any) -> None:
    """The same step as `Episode.step`."""
    score, player = rules.score(state), shared.players[i]
    if rules.is_over(state):
        pass
    elif not shared.masks[i, action]:
        out.illegal[i] = True
    elif game.click_plane < 0:
        rules.play(game.program, state, game.actions[action], slots.randoms[i])
    elif slots.offers[i, action] == MORE:
        slots.clicks[i, slots.click_counts[i]] = action
        slots.click_counts[i] += 1
    else:
        slots.click_counts[i] = 0
        rules.play(game.program, state, slots.offers[i, action], slots.randoms[i])
    slots.steps[i] += 1
    is_forfeit = slots.forfeited[i] = out.illegal[i] and game.illegal_loses
    if is_forfeit:
        out.rewards[i, player] = -1
    elif game.pays_score:
        out.rewards[i, 0] = rules.score(state) - score
    elif rules.is_over(state):
        for each in range(out.rewards.shape[1]):
            out.rewards[i, each] = rules.result(state, each)
    out.own_rewards[i] = out.rewards[i, player]
    out.terminated[i] = is_forfeit or rules.is_over(state)
    out.truncated[i] = slots.steps[i] == game.max_steps and not out.terminated[i]


@intrinsic
def _copy_four(_: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """Copy four floats in one instruction. The indexes count from each array's first item."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def address(n: int) -> Any:
            data = array_address(context, builder, signature.args[n], args[n])
            four = ir.VectorType(ir.FloatType(), 4)
            return builder.bitcast(builder.gep(data, [args[n + 1]]), four.as_pointer())

        builder.store(builder.load(address(2), align=4), address(0), align=4)

    return types.void(target, types.int64, source, types.int64), build


@_part
def _paint(game: Any, state: Any, player: int, arrays: Any, i: int) -> None:
    """Copy each cell's planes from the palette, four at a time, with the last four overlapping."""
    codes, palette, depth = state[game.cells_start :].view(np.uint8), game.palette, game.depth
    first, own = i * arrays.shape[1], player * palette.shape[1]
    if depth < 4:
        for cell, at in enumerate(game.cells):
            for plane in range(depth):
                arrays[i, cell * depth + plane] = palette[player, codes[at], plane]
        return
    for chunk in range(0, depth, 4):
        plane = min(chunk, depth - 4)
        to, start = first + plane, own * depth + plane
        for at in game.cells:
            _copy_four(arrays, to, palette, start + np.int64(codes[at]) * depth)
            to += depth


@_part
def _mask(game: Any, index: Any, slots: Any, shared: Any, i: int, state: Any) -> bool:
    """Write the slot's mask. False if the index lacks one of its actions."""
    mask, legal = shared.masks[i], slots.legal
    is_running = not (rules.is_over(state) or slots.forfeited[i])
    if is_running and game.can_mark:
        rules.mark_actions(game.program, state, legal)
        for action in range(len(mask)):
            mask[action] = legal[action]
        return True
    for action in range(len(mask)):
        mask[action] = 0
    count = rules.list_actions(game.program, state, legal) if is_running else 0
    if game.click_plane >= 0:
        return _mask_clicks(index, legal, count, slots, shared, i)
    for n in range(count):
        row = _find(index, legal[n])
        if row == UNKNOWN:
            raise ValueError(UNLISTED)
        mask[np.uint64(row)] = 1
    return True


@_part
def _find(index: Any, action: int) -> Any:
    """The action's row in the index, or `UNKNOWN`."""
    slot = (np.uint64(action) * np.uint64(GOLDEN)) >> np.uint64(index.shift)
    while index.keys[slot] != action and index.rows[slot] != UNKNOWN:
        slot = (slot + np.uint64(1)) & np.uint64(len(index.keys) - 1)
    return index.rows[slot]


@_part
def _mask_clicks(index: Any, legal: Any, count: int, slots: Any, shared: Any, i: int) -> bool:
    """Offer the cells that can follow the clicks so far. False if an action's paths are unknown."""
    paths, length, made = index.paths, slots.click_counts[i], MORE
    for n in range(count):
        row = _find(index, legal[n])
        if row == UNKNOWN:
            slots.unknown[i] = True
            return False
        while paths[row, 0] != END:
            matched = 0
            while matched < length and paths[row, matched] == slots.clicks[i, matched]:
                matched += 1
            cell = paths[row, matched]
            if matched == length and cell == END:
                made = legal[n]
            elif matched == length:
                is_longer = shared.masks[i, cell] and slots.offers[i, cell] == MORE
                goes_on = is_longer or paths[row, length + 1] != END
                shared.masks[i, cell], slots.offers[i, cell] = 1, MORE if goes_on else legal[n]
            row += 1
    if made != MORE:
        _offer_to_confirm(slots, shared, i, made)
    return True


@_part
def _offer_to_confirm(slots: Any, shared: Any, i: int, action: int) -> None:
    cell = slots.clicks[i, slots.click_counts[i] - 1]
    if shared.masks[i, cell]:
        cell = 0
        while shared.masks[i, cell] and cell < shared.masks.shape[1] - 1:
            cell += 1
    if shared.masks[i, cell]:
        raise ValueError(NO_CELL)
    shared.masks[i, cell], slots.offers[i, cell] = 1, action


@_kernel
def list_actions(program: Any, state: Any, legal: Any) -> Any:
    return rules.list_actions(program, state, legal)
