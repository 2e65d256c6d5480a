"""A constant dict in compiled code. A lookup compares the keys in turn, so it suits small ones."""

import operator
from typing import Any

from numba import typeof, types
from numba.core import imputils
from numba.extending import models, register_model, typeof_impl

from gridkit._jit.decorators import intrinsic
from gridkit._jit.translating.arrays_kernel import implements


class Lookup:
    """What stands for a dict among the globals of a compiled function."""

    def __init__(self, items: tuple[tuple[Any, Any], ...]) -> None:
        self.items = items


class _LookupType(types.Type):  # type: ignore[misc]
    def __init__(self, items: Any) -> None:
        self.items = items
        super().__init__(f"constant dict of {items}")


@register_model(_LookupType)
class _Model(models.ProxyModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LookupType) -> None:
        super().__init__(manager, kind)
        self._proxied_model = manager[kind.items]


typeof_impl.register(Lookup)(lambda lookup, _: _LookupType(typeof(lookup.items)))


@imputils.lower_constant(_LookupType)  # type: ignore[untyped-decorator]
def _constant(context: Any, builder: Any, kind: _LookupType, lookup: Lookup) -> Any:
    return context.get_constant_generic(builder, kind.items, lookup.items)


@intrinsic
def _pairs(_: Any, kind: Any) -> Any:
    return kind.items(kind), lambda _, __, ___, args: args[0]


@implements("items", _LookupType)
def _items(lookup: Any) -> Any:
    return _pairs(lookup)


@implements(operator.getitem, _LookupType, types.Type)
def _getitem(lookup: Any, wanted: Any) -> Any:
    for key, value in _pairs(lookup):
        if key == wanted:
            return value
    raise KeyError("the key is not in the dict")


@implements(operator.contains, _LookupType, types.Type)
def _contains(lookup: Any, wanted: Any) -> Any:
    found = False
    for key, _ in _pairs(lookup):
        found |= key == wanted
    return found


@implements("get", _LookupType, types.Type, types.Type)
def _get(lookup: Any, wanted: Any, default: Any) -> Any:
    return lookup[wanted] if wanted in lookup else default  # noqa: SIM401
