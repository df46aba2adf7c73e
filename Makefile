PYTHON ?= python3
BIN := .venv/bin
# An editable install copies datasets/, so a change there needs a new install.
INPUTS := pyproject.toml $(wildcard datasets/*)

.PHONY: run test lint benchmarks

run: .venv/installed
	$(BIN)/minsup app

test: .venv/installed-test
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed-peers
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "minsup needs Python 3.15 or newer")'
	$(PYTHON) -m venv .venv

.venv/installed: $(INPUTS) | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/installed-%: $(INPUTS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ .venv/installed
