"""Finding the functions that make up a game's rules: its methods, and all that they name."""

import functools
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_NEVER_CALLED = "migrate", "compiled_search", "__annotations__"
_WRAPPED = {
    staticmethod: "__func__",
    classmethod: "__func__",
    property: "fget",
    functools.cached_property: "func",
    functools.partial: "func",
    type(functools.cache(len)): "__wrapped__",
}


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """A code object, and those of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


class AuthorsFunctions:
    """The author's functions that a rules class can reach by name, and their caches."""

    def __init__(self, *roots: type | None, without: Iterable[object] = ()) -> None:
        self.functions: list[FunctionType] = []
        self.caches: list[Any] = []
        self.overridden: list[FunctionType] = []
        """The methods that a subclass replaces. It may still call them."""
        classes = [root for root in roots if root is not None]
        packages = {base.__module__.partition(".")[0] for cls in classes for base in cls.__mro__}
        self._packages = packages - sys.stdlib_module_names
        seen = {id(each): each for each in without}
        waiting: list[object] = [*classes]
        while waiting:
            if id(item := waiting.pop()) not in seen:
                seen[id(item)] = item
                waiting += self._named_by(item)

    def _is_own(self, module: str | None) -> bool:
        """Whether a module is the author's: in the rules' package, or in no installed library."""
        package = (module or "gridkit").partition(".")[0]
        if package == "gridkit" or package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(module or ""), "__file__", None)
        return package in self._packages or bool(file and not _is_library(file))

    def _named_by(self, item: Any) -> Iterator[object]:
        kind = type(item)
        if kind in _WRAPPED:
            if hasattr(item, "cache_clear") and self._is_own(item.__module__):
                self.caches.append(item)
            yield getattr(item, _WRAPPED[kind])
        elif kind is FunctionType:
            yield from self._named_in(item)
        elif isinstance(item, type):
            yield from self._members(item)
        elif kind in (dict, list, tuple):
            if len(item) <= 100:  # A table of functions, perhaps.
                yield from item.values() if kind is dict else item
        else:
            yield kind

    def _members(self, cls: type) -> Iterator[object]:
        """A class's members, and those of its bases."""
        defined = set[str]()
        for base in cls.__mro__:
            for name, member in vars(base).items() if self._is_own(base.__module__) else ():
                if name not in _NEVER_CALLED:
                    yield member
                    function = getattr(member, _WRAPPED.get(type(member), ""), member)
                    if name in defined and isinstance(function, FunctionType):
                        self.overridden.append(function)
            defined.update(vars(base))

    def _named_in(self, function: FunctionType) -> Iterator[object]:
        yield getattr(function, "__wrapped__", None)
        is_generated = function.__code__.co_filename.startswith("<attrs")
        if is_generated or not self._is_own(function.__globals__.get("__name__")):
            return
        self.functions.append(function)
        names = _names(function.__code__)
        for name in names:
            value = function.__globals__.get(name)
            if not isinstance(value, ModuleType):
                yield value
            elif self._is_own(value.__name__):
                yield from map(vars(value).get, names)
        for cell in function.__closure__ or ():
            try:
                yield cell.cell_contents
            except ValueError:  # It is not assigned yet.
                continue


def _is_library(file: str) -> bool:
    """An environment may also see the packages of the user, or of the system's Python."""
    return file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file


def _names(code: CodeType) -> list[str]:
    return [name for each in nested_code(code) for name in each.co_names]
