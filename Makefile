PYTHON ?= python3
BIN := .venv/bin
# Even an editable install copies the plugin, so a new build of it is installed again.
PLUGIN := jupyter-data/labextensions/ds-widget/package.json
# Where .ci/programs puts Node.js, if the machine's is missing or too old.
export PATH := $(CURDIR)/.venv/node/bin:$(PATH)
# The files keep their order, or the browser and Jupyter would start again for most of them.
TWO_AT_ONCE := -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo test test-install test-models test-lowest lint docs bench screenshots bundle programs

# Two test processes fill two cores, so more threads for arithmetic would only spin.
test test-lowest: export OMP_NUM_THREADS := 1

demo: .venv/.product
	$(BIN)/ds-widget demo $(ARGS)

# The package is compiled first. Where Python may write no bytecode, each kernel would do that again.
test: .venv/.dev programs node_modules
	npm test --silent
	$(BIN)/python -m compileall -q ds_widget
	$(BIN)/pytest $(TWO_AT_ONCE) $(ARGS)

test-install: .venv/.dev programs
	$(BIN)/pytest -m install tests/install

test-models: .venv/.dev
	$(BIN)/python -m pip install --quiet torch transformers sentence-transformers
	$(BIN)/pytest -m download

# The whole suite, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv/.dev programs node_modules
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip compile --quiet --python .venv/lowest --resolution lowest-direct pyproject.toml \
		--extra dock --extra excel --extra llm --extra parquet --extra postgres --no-deps > .venv/lowest/pins.txt
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv/lowest -c .venv/lowest/pins.txt \
		--editable ".[dev]"
	.venv/lowest/bin/pytest $(TWO_AT_ONCE) $(ARGS)

lint: .venv/.dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

# The manual as a site, in build/docs. A broken link or a page outside the navigation fails it.
docs: .venv/.docs
	$(BIN)/mkdocs build --strict

bench: .venv/.dev programs
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: .venv/.dev programs
	$(BIN)/python -m benchmarks.screenshots

bundle: node_modules
	npm run --silent build
	npm run --silent build:lab

programs: .venv/.dev
	@bash .ci/programs

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ds_widget needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml $(PLUGIN) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml $(PLUGIN) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/.product

.venv/.docs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[docs]"
	@touch $@

node_modules: package.json package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
