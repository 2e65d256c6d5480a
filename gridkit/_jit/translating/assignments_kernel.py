"""A compiler pass that checks assignments to fields. Numba would cast 0.5 to 0 without a word."""

from typing import Any

from numba import types
from numba.core import compiler, compiler_machinery, errors, ir, typed_passes

from gridkit._jit.translating.objects_kernel import Object

_ACCEPTED = {
    "bool": types.Boolean,
    "int": types.Boolean | types.Integer,
    "float": types.Boolean | types.Integer | types.Float,
}


def check_assignment(owner: Object, name: str, given: Any, place: Any) -> None:
    kind = getattr(owner.fields.get(name), "kind", "")
    if kind not in _ACCEPTED:
        message = f"the field {name} is not a number, so it cannot be replaced; assign to its items"
        raise errors.TypingError(message, place)
    if not isinstance(getattr(given, "type", given), _ACCEPTED[kind]):  # It may be an Optional.
        message = f"the field {name} began as {kind}, and cannot hold {types.unliteral(given)}"
        raise errors.TypingError(message, place)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _CheckAssignments(compiler_machinery.AnalysisPass):  # type: ignore[misc]
    _name = "gridkit_check_assignments"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for line in block.find_insts(ir.SetAttr):
                if isinstance(owner := state.typemap[line.target.name], Object):
                    check_assignment(owner, line.attr, state.typemap[line.value.name], line.loc)
        return False


class CheckingCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_CheckAssignments, typed_passes.NopythonTypeInference)
        passes.finalize()
        return [passes]
