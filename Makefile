BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet
PRINT_IF_SUPPORTED := -c 'import sys; assert sys.version_info >= (3, 14); print(sys.executable)'

# The first supported interpreter on PATH. The second pass, from /, is for pyenv, whose shims fail
# in this directory unless the version in .python-version is installed.
PYTHON ?= $(shell for directory in . /; do for name in python3.14 python3.15 python3; do \
	(cd $$directory && $$name $(PRINT_IF_SUPPORTED)) 2>/dev/null && exit; done; done)
NO_PYTHON := Python 3.14 or later is not on PATH. Install it, set PYTHON, or use uv (see README.md)

.PHONY: run test test-quick lint benchmark

run: .venv/has-app
	$(BIN)/phrasescope

test: .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-quick: .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not browser and not slow"

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/has-benchmark
	$(BIN)/python -m benchmarks

# An existing environment is replaced only if its Python is unsupported. One from uv lacks pip.
.venv/has-pip: .python-version
	@$(BIN)/python $(PRINT_IF_SUPPORTED) >/dev/null 2>&1 || { \
		python="$(PYTHON)"; \
		test -n "$$python" || { echo "$(NO_PYTHON)." >&2; exit 1; }; \
		"$$python" -m venv --clear .venv; }
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || $(BIN)/python -m ensurepip >/dev/null
	@touch $@

.venv/has-app: pyproject.toml .venv/has-pip
	$(PIP_INSTALL) -r requirements.txt
	@touch $@

.venv/has-benchmark: pyproject.toml benchmarks/requirements.txt .venv/has-pip
	$(PIP_INSTALL) -e . -r benchmarks/requirements.txt
	@touch $@

.venv/has-%: pyproject.toml .venv/has-pip
	$(PIP_INSTALL) -e ".[$*]"
	@touch $@
