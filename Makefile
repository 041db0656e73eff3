PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PYTEST := $(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadscope

.PHONY: lab install lock notebooks lint test test-all

lab: $(INSTALLED)
	$(BIN)/toolcourse lab $(ARGS)

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	$(if $(shell $(PYTHON) -c 'import sys; sys.version_info >= (3, 11) and sys.stdout.write("ok")' 2>/dev/null),,\
	$(error toolcourse needs Python 3.11 or newer, and '$(PYTHON)' is missing or older. Install one, or name it: make PYTHON=python3.12))
	$(PYTHON) -m venv .venv
	if command -v uv >/dev/null; \
	then uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements.txt; \
	else $(BIN)/python -m pip install --quiet -r requirements.txt; fi
	touch $@

# One chapter: make notebooks CHAPTERS=5
notebooks: $(INSTALLED)
	$(BIN)/python -m toolcourse.build $(CHAPTERS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	$(PYTEST) -m "not slow" --nbval --nbval-current-env tests notebooks

test-all: test
	$(PYTEST) -m slow tests

# The exact versions for every platform, with no index address in them.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml -o requirements.txt
	echo "-e ." >> requirements.txt
