"""The compiled kernels. Only `solve_many`, `generate_many` and `warm_up` load them."""

from types import ModuleType

from gridkit.bulk import Kernels
from gridkit_sudoku._solving.bits import bits_for


@Kernels
def compiled_solver() -> ModuleType:
    from gridkit_sudoku._solving import solver_kernel

    solver_kernel.solve_all(bytes(81), 1)
    return solver_kernel


@Kernels
def compiled_digging() -> ModuleType:
    from gridkit_sudoku._generating import digging_kernel

    digging_kernel.fill(bits := bits_for((2, 2)), [0] * 16)
    digging_kernel.dig(bits, (0,) * 16, [(0, 0)], 0, 0)
    return digging_kernel
