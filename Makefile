# Each target makes the virtual environment that it needs. Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
# Each worker keeps to one core, and to a run of neighbouring tests, which share their fixtures.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal
BENCHMARKS := resampling coverage large_studies cells scaling studies measured dashboard visitors sharing priors probe probe_intervals

.PHONY: run test quick check bench docs

run: .venv/has-base
	$(BIN)/gaia-explorer $(ARGS)

test: .venv/has-dev
	$(PYTEST) $(ARGS)

quick: .venv/has-dev
	$(PYTEST) -m 'not browser and not manual and not slow' $(ARGS)

check: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	@status=0; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

docs: .venv/has-dev
	$(BIN)/python -m gaia_core.release.reference > docs/tables.md
	$(BIN)/python -m benchmarks.screenshots

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --requirement requirements.txt --editable .
	touch $@

.venv/has-%: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --requirement requirements.txt --editable '.[$*]'
	touch $@
