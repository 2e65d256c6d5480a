"""Compiles array rules from Python bytecode to machine code, by way of LLVM.

It follows a function's bytecode with a *kind* (a static type) in place of each value, and writes
LLVM IR as it goes. Each operation is looked up by the kinds of its operands. One that is not known
is *refused*, with the author's line. One that cannot give Python's result for the values at hand,
such as an addition that passes 64 bits, *stops* the move with an error.

Each module uses only those above it:

    errors, kinds, bytecode        refusals; the static types; one bytecode for every Python
    module, builder, values        what the functions share; writing IR; branching on kinds
    arithmetic, sequences,
      iterators, primitives        the operations that are written in IR
    library/                       those that are written in Python, and compiled like rules
    constants, attributes,
      operators, constructors,
      calls                        finding the operation for some operands
    instructions, speculation,
      flow                         one function: its instructions, then its branches and loops
    runtime, machine_code          the whole module, and loading it
"""
