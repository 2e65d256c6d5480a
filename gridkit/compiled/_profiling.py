"""Which lines of a game's rules cost the most once they are compiled."""

from pathlib import Path
from typing import Any

from gridkit._arrays.machine import machine_for
from gridkit._arrays.programs import general_kernel, program_of
from gridkit._arrays.rules import ArrayRules
from gridkit._backend import loader
from gridkit._backend.policy import Kernels
from gridkit._rules.rules import Rules
from gridkit._values.errors import OptionsError, quote

_LEAST_SHOWN = 0.01


def profile_rules(rules: Rules[Any, Any], *, seconds: float = 1.0) -> str:
    """A table of the lines on which compiled rules spend their time, the costliest first.

    It plays random games for about `seconds`, as a search's rollouts do, and samples the line that
    is running. A line's share includes the built-ins and gridkit's helpers that it calls, but not
    your other functions. Lines under 1% are left out. The rules' own errors propagate.

    Raises:
        ImportError: Numba is missing or does not work.
        PluginError: The rules cannot be compiled. The message names the line at fault.
    """
    if not isinstance(rules, ArrayRules):
        raise OptionsError(f"only array rules can be profiled, not {quote(rules)}")
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < 1e6:
        raise OptionsError(f"seconds must be a positive number, not {quote(seconds)}")
    machine = machine_for(rules)
    packing = machine.packing

    def load() -> Any:
        compile_it = loader.module("entry").machine_code
        return compile_it(rules.name, machine.blank, packing.layout()[0], marks_lines=True)

    code: Any = Kernels(load).get("compiled", worthwhile=True)
    kernel: Any = general_kernel("profile_kernel").get("compiled", worthwhile=True)
    program, blank = program_of(machine, code.address), packing.pack(machine.blank)
    seen = kernel.sample(code, program, blank, machine.most_actions, seconds)
    rows = [
        (count / seen.total(), f"{Path(place.file).name}:{place.line}", place.source)
        for place, count in seen.most_common()
        if count >= _LEAST_SHOWN * seen.total()
    ]
    width = max((len(where) for _, where, _ in rows), default=0)
    return "\n".join(
        f"{share:4.0%}  {where:{width}}  {text}".rstrip() for share, where, text in rows
    )
