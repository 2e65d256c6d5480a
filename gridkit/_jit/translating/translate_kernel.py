"""From a state class to one compiled function, its *entry*, which `_calls_kernel` calls."""

import enum
import functools
import inspect
import sys
from collections.abc import Iterator, Set
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba import types
from numba.extending import overload

from gridkit._arrays import parts as _parts
from gridkit._arrays.grid import Grid
from gridkit._arrays.packing import Field, Path
from gridkit._arrays.state import State, keep_reason
from gridkit._jit.calls_kernel import (
    BEGIN,
    ENTRY_SIGNATURE,
    IS_LEGAL,
    LIST,
    MARK,
    PLAY,
    ROOM,
    words,
)
from gridkit._jit.decorators import intrinsic, jit
from gridkit._jit.fingerprint import fingerprint
from gridkit._jit.translating import builtins_kernel, random_kernel
from gridkit._jit.translating.arrays_kernel import WORDS, make
from gridkit._jit.translating.assignments_kernel import CheckingCompiler, check_assignment
from gridkit._jit.translating.legal_kernel import new_legal
from gridkit._jit.translating.lookup_kernel import Lookup
from gridkit._jit.translating.objects_kernel import GridObject, Object
from gridkit._jit.translating.random_kernel import below, first_guess, next_guess
from gridkit._jit.translating.rewrite import codes_in, rewritten

_KNOWN_TO_NUMBA = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}
_OPTIONS: dict[str, Any] = {
    "error_model": "python", "boundscheck": True,
    "no_cpython_wrapper": True, "no_cfunc_wrapper": True,
}  # fmt: skip
# A function from each file that shapes the machine code, since a fingerprint covers its file.
_SOURCES = make, new_legal, below, Lookup.__init__, Object.member, codes_in, builtins_kernel.ones
_entries: dict[str, Any] = {}  # By digest. Their machine code lives as long as they do.


def entry_address(blank: State, fields: tuple[Field, ...]) -> int:
    """Compile a state's rules, or load them from the cache. Numba's errors propagate."""
    owners = {field.path[:-1] for field in fields}
    classes = {path: type(functools.reduce(getattr, path, blank)) for path in sorted(owners)}
    has_test = type(blank).is_legal is not State.is_legal
    digest = fingerprint(
        [tuple(field) for field in fields],
        [(path, list(_members(cls))) for path, cls in classes.items()],
        [*_SOURCES, check_assignment, _members],
    )[:16]
    if digest not in _entries:
        kind = _object_type((), classes, fields, _Translator(digest, type(blank)))
        entry: Any = jit(_entry(_constructor(kind), has_test), **_OPTIONS)
        entry.compile(ENTRY_SIGNATURE)
        _entries[digest] = entry.overloads[ENTRY_SIGNATURE.args]
    compiled = _entries[digest]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _members(cls: type) -> Iterator[Any]:
    for base in cls.__mro__[:-1]:
        yield base.__qualname__
        for name, value in vars(base).items():
            if not name.startswith("__") or name == "__contains__":
                inner = (getattr(value, part, None) for part in ("fget", "func", "__func__"))
                yield name, next(filter(None, inner), value)


def _object_type(
    path: Path, classes: dict[Path, type], fields: tuple[Field, ...], translator: "_Translator"
) -> Object:
    members: dict[str, Field | Object] = {f.path[-1]: f for f in fields if f.path[:-1] == path}
    for inner in classes:
        if inner and inner[:-1] == path:
            members[inner[-1]] = _object_type(inner, classes, fields, translator)
    cls = classes[path]
    name = ".".join([f"{cls.__name__}#{translator.digest}", *path])
    return (GridObject if cls is Grid else Object)(name, cls, members, translator.value)


class _Translator:
    """Makes compiled twins of plain functions, whose globals are twins in their turn."""

    def __init__(self, digest: str, state_class: type) -> None:
        self.digest, self._state_class = digest, state_class
        self._twins: dict[FunctionType, Any] = {}

    def value(self, value: Any, names: Set[str] = frozenset()) -> Any:
        """A global as Numba can take it. `names` may be read from it, as attributes."""
        if value is keep_reason:
            return _keep_reason
        if value is _parts.zobrist:
            return random_kernel.zobrist
        if hasattr(value, "cache_info") and hasattr(value, "__wrapped__"):
            value = value.__wrapped__
        if isinstance(value, FunctionType) and not _is_known(value.__module__):
            return self._function(value)
        if isinstance(value, enum.IntEnum | enum.IntFlag):
            return int(value)
        if type(value) in (list, tuple, range, set, frozenset):
            return tuple(map(self.value, value))
        if type(value) is dict:
            return Lookup(self.value(list(value.items())))
        if _is_namespace(value):
            stand_in = ModuleType(value.__name__)
            for name in names:
                if hasattr(value, name):
                    setattr(stand_in, name, self.value(getattr(value, name), names - {name}))
            return stand_in
        return value

    def _function(self, original: FunctionType) -> Any:
        if original not in self._twins:
            function = rewritten(original, self._state_class)
            scope = dict(function.__globals__)
            names = {name for code in codes_in(function.__code__) for name in code.co_names}
            cells = tuple(CellType() for _ in function.__closure__ or ())
            twin = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
            twin.__kwdefaults__ = function.__kwdefaults__
            twin.__annotations__ = function.__annotations__
            # Numba links by name, and another version of this function may be in the cache.
            twin.__qualname__ = f"{function.__qualname__}_{self.digest}"
            inlined = not inspect.isgeneratorfunction(function)
            self._twins[original] = jit(
                twin, cache=False, forceinline=inlined, pipeline_class=CheckingCompiler, **_OPTIONS
            )
            scope.update({name: self.value(scope[name], names) for name in names & set(scope)})
            for cell, held in zip(cells, function.__closure__ or (), strict=True):
                cell.cell_contents = self.value(held.cell_contents, names)
        return self._twins[original]


@functools.partial(jit, cache=False, forceinline=True)
def _keep_reason(state: Any, reason: str) -> None:
    state._gave_reason = len(reason) > 0


def _is_namespace(value: object) -> bool:
    """Whether it is a module or class of the author's, of which only attributes can be read."""
    if isinstance(value, ModuleType):
        return not _is_known(value.__name__)
    if not isinstance(value, type) or _is_known(value.__module__):
        return False
    return issubclass(value, int) or not issubclass(value, tuple | BaseException | enum.Enum)


def _is_known(module: str) -> bool:
    return str(module).partition(".")[0] in _KNOWN_TO_NUMBA


def _constructor(kind: Object) -> Any:
    @intrinsic
    def construct(_: Any, data: Any, program: Any, random: Any, log: Any) -> Any:
        def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
            pointers = dict(zip(("data", "program", "random", "log"), args, strict=True))
            return make(context, builder, kind, **pointers)

        return kind(WORDS, WORDS, WORDS, WORDS), build

    return construct


def _pool(state: Any) -> Any:
    """`state.actions` as a tuple. This is a stand-in for the overload below."""


@overload(_pool, jit_options={"forceinline": True})
def _typed_pool(state):  # type: ignore[no-untyped-def]
    if isinstance(state.fields["actions"], Object):
        return lambda state: state.actions._indexes
    return lambda state: state.actions


def _entry(construct: Any, has_test: bool) -> Any:
    def entry(job: int, program: Any, data: Any, argument: int, buffer: Any, random: Any) -> Any:
        """`buffer` is the log for `PLAY` and `BEGIN`. Otherwise it is room for the actions.

        `argument` is an action, or for the jobs that need none, the size of that room.
        """
        if job == PLAY:
            construct(data, program, random, buffer).play(argument)
            return 0
        if job == BEGIN:
            construct(data, program, random, buffer).set_up()
            return 0
        state = construct(data, program, words(0), words(0))
        pool = _pool(state)
        if has_test and job == MARK:
            for i in range(len(pool)):
                buffer[i] = types.int64(bool(state.is_legal(pool[i])))
            return len(pool)
        if has_test and job != LIST:
            # Drawing until an action is legal is uniform, and mostly far cheaper than listing.
            guess = first_guess(random) if job != IS_LEGAL else types.uint64(0)
            for _ in range(1 if job == IS_LEGAL else 2 * len(pool)):
                index, guess = next_guess(guess, len(pool))
                action = argument if job == IS_LEGAL else pool[index]
                is_legal = bool(state.is_legal(action))
                if is_legal or job == IS_LEGAL:
                    return types.int64(is_legal) if job == IS_LEGAL else action
        legal = new_legal(buffer, ROOM if job == IS_LEGAL else argument)
        state.list_actions(legal)
        if job == LIST:
            return len(legal)
        if job == IS_LEGAL:
            matches = 0
            for i in range(len(legal)):
                matches |= buffer[i] == argument
            return matches
        if len(legal) == 0:
            raise ValueError("no action is legal, but the game is not over")
        return buffer[below(random, len(legal))]

    return entry
