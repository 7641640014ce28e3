PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt
# The data sets, for `make models` and `make bench`: see docs/results.md.
DATA ?=

.PHONY: demo test lint package bench bench-scale models

demo: $(VENV)/.has-demo
	$(BIN)/nlgkit demo

test: lint
	$(BIN)/pytest

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

package: $(VENV)/.has-dev
	$(BIN)/python .ci/package.py

bench: $(VENV)/.has-dev .venv-peers/.ready
	$(BIN)/python tests/benchmarks/run.py --peers .venv-peers $(if $(DATA),--data $(DATA))

bench-scale: $(VENV)/.has-dev
	$(BIN)/python tests/benchmarks/run.py --scale $(if $(DATA),--data $(DATA))

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("nlgkit needs Python 3.11 or newer: make PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)

.PRECIOUS: $(VENV)/.has-%
$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing nlgkit[$*] into $(VENV). The first time takes a few minutes."
	$(INSTALL) --quiet --editable ".[$*]"
	@touch $@

.venv-peers/.ready: tests/benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	@touch $@
