# Each target makes .venv and installs what it needs there, at the versions in constraints.txt.
PYTHON ?= python3
PORT ?= 8000
ARGS ?=

EXAMPLES := examples/pack examples/players examples/puzzles examples/tic-tac-toe
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test play desktop serve pack check bench docs mutate
.PRECIOUS: .venv/.group-%

demo: .venv/.core
	$(BIN)/python examples/demo.py

test: .venv/.group-test pack .venv/.provider
	$(BIN)/python $(COVERAGE) -m pytest --numprocesses auto --dist loadfile -m "not slow" $(ARGS)

play: pack
	$(BIN)/python -m examples.terminal $(ARGS)

desktop: pack .venv/.provider
	$(BIN)/python -m examples.desktop $(ARGS)

serve: .venv/.group-service pack
	$(BIN)/python -m examples.service --port $(PORT) $(ARGS)

pack: .venv/.pack

check: .venv/.group-check pack .venv/.provider
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.group-bench pack
	$(BIN)/python -m tests.benchmarks $(ARGS)

docs: .venv/.group-docs
	$(BIN)/zensical build --strict --clean

mutate: .venv/.group-test pack
	$(BIN)/python -m tests.testing.mutation $(ARGS)

.venv/.core: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("gridkit needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) pip
	$(INSTALL) --editable .
	@touch $@

.venv/.group-%: .venv/.core
	$(INSTALL) --group $*
	@touch $@

.venv/.pack: .venv/.core $(EXAMPLES:%=%/pyproject.toml)
	$(INSTALL) --editable ".[puzzles]"
	$(INSTALL) --no-deps $(EXAMPLES:%=--editable %)
	@touch $@

.venv/.provider: .venv/.core examples/service-provider/pyproject.toml
	$(INSTALL) --no-deps --editable examples/service-provider
	@touch $@
