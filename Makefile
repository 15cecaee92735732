# Needs Python 3.11+, Node 20+ and make. Everything else is installed into the checkout.

PYTHON ?= python3
UV_VERSION := 0.13.15
UV := .tools/uv/bin/uv
BIN := .venv/bin

# What `make run` opens, and what it searches for when there is no editor.
ROOT ?= tests/sample
QUERY ?= try again when a request fails

export ORT_DISABLE_TELEMETRY := 1

.PHONY: run setup extension vsix release test lint test-server test-extension test-packaging \
	test-ranking test-editor test-windows test-windows-quick format bench clean

run: vsix
	@$(BIN)/python -m scripts.run "$(ROOT)" "$(QUERY)"

# Python may be told to write no bytecode, and would then compile the server at every start.
setup: .venv/.synced node_modules/.installed
	@$(BIN)/python -m compileall -q server

.tools/uv/.$(UV_VERSION):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)
	touch $@

.venv/.synced: .tools/uv/.$(UV_VERSION) pyproject.toml uv.lock
	$(UV) sync --frozen --compile-bytecode
	touch $@

node_modules/.installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# A readable build with source maps, for F5.
extension: setup
	$(BIN)/python -m scripts.package --dev

# The .vsix for this machine; `release` builds every platform's and the universal one.
vsix: setup
	$(BIN)/python -m scripts.package

release: setup
	$(BIN)/python -m scripts.package --all

# With -j2, the longest runs beside all the others.
test: test-server lint test-extension test-packaging test-ranking test-editor

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy server scripts
	$(BIN)/lint-imports
	$(BIN)/cardinal check --root .
	npm run --silent lint
	npm run --silent typecheck

test-server: setup
	$(BIN)/pytest

test-ranking: setup
	$(BIN)/python -m tests.benchmarks.ranking_gate

test-extension: setup
	npm run --silent test

test-packaging: setup
	$(UV) lock --check
	$(BIN)/python -m scripts.check_platforms
	$(BIN)/python -m scripts.check_installs
	$(BIN)/python -m tests.extension_environment

test-editor: vsix
	@$(BIN)/python -m scripts.editor_tests $(TESTS)

# pytest on Windows's Python, under Wine. TESTS picks tests, as pytest's arguments do.
test-windows: .venv/.synced
	$(BIN)/python -m scripts.windows -m pytest --timeout=900 $(TESTS)

test-windows-quick: .venv/.synced
	$(MAKE) test-windows TESTS=@scripts/windows/quick_tests.txt

format: setup
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .
	npm run --silent format

bench: setup
	$(BIN)/python -m tests.benchmarks.speed $(ARGS)

clean:
	rm -rf .artifacts .tools .venv dist extension/bundled extension/dist node_modules
