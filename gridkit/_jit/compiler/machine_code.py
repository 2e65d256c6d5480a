"""From a state to machine code that is loaded and ready to call."""

import ctypes
import functools
import hashlib
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from gridkit._arrays.packing import Field
from gridkit._arrays.state import State
from gridkit._backend import loader
from gridkit._jit import cache
from gridkit._jit.compiler import flow, runtime
from gridkit._jit.compiler.builder import Failure
from gridkit._jit.compiler.errors import Place, RefusedError
from gridkit._jit.compiler.kinds import INT, Const, Instance, Struct
from gridkit._jit.compiler.library import jobs
from gridkit._jit.compiler.module import Call, Module, Source

_MOST_PASSES = 60
_HOOK_BYTES = 1024  # More than the arguments of any call to Python take.


class MachineCode:
    """A game's compiled rules. They may be called for as long as this lives.

    The IR is written afresh each time, and only LLVM's work on it is cached. So the cache follows
    every edit to whatever the rules reach.

    Raises:
        RefusedError: The rules do not compile.
    """

    def __init__(self, blank: State, fields: tuple[Field, ...], *, marks_lines: bool = False):
        module, text = _translated(blank, fields, marks_lines)
        self.places: list[Place | None] = list(module.places)
        self._hooks: list[Any] = list(module.hooks)
        machine = _target_machine()
        described = llvmlite.__version__, machine.triple, *_processor(), text
        key = hashlib.sha256("\n".join(described).encode()).hexdigest()[:32]
        play = getattr(type(blank).play, "__wrapped__", type(blank).play)
        code = cache.remembered(play, key, lambda: _object_code(text, machine))
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._hook = self._run_hook
        self.variable("hook").value = id(self._hook)
        self.address: int = self._engine.get_function_address("entry")

    def variable(self, name: str) -> ctypes.c_int64:
        return ctypes.c_int64.from_address(self._engine.get_global_value_address(name))

    def _run_hook(self, which: int, where: int, memory: int) -> None:
        hook, place = self._hooks[which], self.places[where]
        if not isinstance(hook, Failure):
            return hook.run((ctypes.c_char * _HOOK_BYTES).from_address(memory))  # type: ignore[no-any-return]
        message = _Plain(hook.message if place is None else f"{hook.message}\n{place}")
        try:
            error = hook.cls(message)
        except Exception:  # The author's class wants other arguments.
            error = RuntimeError(f"{hook.cls.__name__}: {message}")
        raise error


class _Plain(str):
    """Text that a `KeyError` shows without quotes and escapes."""

    __repr__ = str.__str__


def _translated(blank: State, fields: tuple[Field, ...], marks_lines: bool) -> tuple[Module, str]:
    cls = type(blank)
    if (
        cls.__setattr__ is not object.__setattr__
        or cls.__getattribute__ is not object.__getattribute__
    ):
        raise RefusedError("a state with its own __setattr__ or __getattribute__ does not compile")
    owners = sorted({field.path[:-1] for field in fields})
    classes = {path: type(functools.reduce(getattr, path, blank)) for path in owners}
    module = Module(fields, classes, flow.translate, marks_lines)
    has_test = Const(None if cls.is_legal is State.is_legal else "has a test")
    arguments = Struct(Call, (Instance(cls, ()), has_test, INT, INT, INT, INT))
    for _ in range(_MOST_PASSES):
        module.start_pass()
        try:
            job = module.routine(Call(Source(jobs.run.__code__, vars(jobs)), arguments))
        except RefusedError:
            if not module.is_stale:
                raise
        if not module.is_stale:
            return module, runtime.module_text(module, job)
    raise RefusedError("the types of the rules' lists never settle")


@functools.cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features of every processor.
        return llvm.get_host_cpu_name(), ""


def _target_machine() -> Any:
    """A new one each time, since an engine takes it over."""
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, 3, relocation, "jitdefault", jit=True)


def _object_code(text: str, machine: Any) -> bytes:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    loader.checkpoint()
    code: bytes = machine.emit_object(module)
    return code
