"""The list that compiled `list_actions` appends to: a buffer, with no allocation."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils

from gridkit._jit.decorators import intrinsic
from gridkit._jit.translating.arrays_kernel import (
    INTEGRAL,
    WORDS,
    implements,
    make,
    register_struct,
    require,
    word,
)


class _Legal(types.Type):  # type: ignore[misc]
    mutable = True  # So that `+=` appends.


LEGAL = _Legal("list of legal actions")
register_struct(_Legal, lambda _: {"first": WORDS, "room": types.int64, "count": WORDS})


@intrinsic
def new_legal(_: Any, first: Any, room: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        count = cgutils.alloca_once_value(builder, word(0))
        return make(context, builder, LEGAL, first=args[0], room=args[1], count=count)

    return LEGAL(WORDS, types.int64), build


@intrinsic
def _append(_: Any, legal: Any, action: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        legal = context.make_helper(builder, LEGAL, args[0])
        count = builder.load(legal.count)
        has_room = builder.icmp_signed("<", count, legal.room)
        require(context, builder, has_room, IndexError, "there are too many legal actions")
        builder.store(args[1], builder.gep(legal.first, [count]))
        builder.store(builder.add(count, word(1)), legal.count)

    return types.none(LEGAL, types.int64), build


@intrinsic
def _appended(_: Any, legal: Any) -> Any:
    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.load(builder.extract_value(args[0], 2))

    return types.int64(LEGAL), build


@implements("append", _Legal, INTEGRAL)
def _append_action(legal: Any, action: Any) -> None:
    _append(legal, action)


@implements(len, _Legal)
def _count_actions(legal: Any) -> Any:
    return _appended(legal)


@intrinsic
def _first(_: Any, legal: Any) -> Any:
    return WORDS(LEGAL), lambda _, builder, __, args: builder.extract_value(args[0], 0)


@implements("extend", _Legal, types.Type)
def _extend(legal: Any, actions: Any) -> None:
    for action in actions:
        _append(legal, action)


@implements(operator.iadd, _Legal, types.Type)
def _add(legal: Any, actions: Any) -> Any:
    legal.extend(actions)
    return legal


@implements(operator.contains, _Legal, types.Type)
def _contains(legal: Any, action: Any) -> Any:
    found = False
    for i in range(len(legal)):
        found |= _first(legal)[i] == action
    return found


@implements(bool, _Legal)
def _is_filled(legal: Any) -> Any:
    return len(legal) > 0


@implements(operator.not_, _Legal)
def _is_empty(legal: Any) -> Any:
    return len(legal) == 0
