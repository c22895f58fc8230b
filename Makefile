PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint requirements.txt
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal --quiet

.PHONY: demo test test-slow compiled lint lock

demo: .venv/installed
	@$(BIN)/python examples/demo.py

test: compiled
	$(PYTEST) -m 'not slow'

test-slow: compiled
	$(PYTEST) -m slow

# Where Python is told to write no bytecode, each process that a test starts would compile the package again.
compiled: .venv/installed-dev
	@$(BIN)/python -m compileall -q src

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what is installed, after a change to the dependencies.
lock:
	$(BIN)/python -m pip freeze --exclude-editable > requirements.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml requirements.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/installed
