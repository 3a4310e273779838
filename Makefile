PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pins

# ARGS goes to the command: make run ARGS="--mirrors ../mirrors"
run: .venv/.runtime
	@$(BIN)/vendorprobe run --site site $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# MIRRORS holds the article's repositories as owner/name.
bench: .venv/.dev
	@missed=0; for each in "scan $(if $(MIRRORS),--mirrors $(MIRRORS))" web drift site; do \
		$(BIN)/python -m benchmarks.$$each || missed=1; done; exit $$missed

# The pins name versions only, so they work with any package index.
pins: .venv/.dev
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		-c requirements.txt -o requirements-dev.txt

.venv/.runtime: pyproject.toml requirements.txt
	@echo "Installing into .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install -qq -r requirements.txt
	@$(BIN)/python -m pip install -qq --no-deps -e .
	@touch $@

.venv/.dev: .venv/.runtime requirements-dev.txt
	@$(BIN)/python -m pip install -qq -r requirements-dev.txt
	@touch $@
