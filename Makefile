PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Many tests start the command, which without cached bytecode compiles itself every time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test coverage lint bench pins

# ARGS goes to the command: make run ARGS="--mirrors ../mirrors"
run: $(VENV)/.runtime
	@$(BIN)/vendorprobe run --site site $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n auto $(ARGS)

# The same tests and the slow ones, with their subprocesses measured too. It fails below the gate in pyproject.toml.
coverage: $(VENV)/.dev
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest -n auto -m "not engines" $(ARGS)
	$(BIN)/coverage combine -q
	$(BIN)/coverage report

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# MIRRORS holds repositories as owner/name. LABELS is a table of their entries and writes, as docs/trace.md describes.
bench: $(VENV)/.dev
	@missed=0; for each in "scan $(if $(MIRRORS),--mirrors $(MIRRORS))" large web drift site \
		"trace $(if $(LABELS),$(LABELS) --mirrors $(MIRRORS))"; do \
		$(BIN)/python -m benchmarks.$$each || missed=1; done; exit $$missed

# The pins name versions only, so they work with any package index.
pins: $(VENV)/.dev
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		-c requirements.txt -o requirements-dev.txt

$(VENV)/.runtime: pyproject.toml requirements.txt
	@echo "Installing into $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/python -m pip install -qq -r requirements.txt
	@$(BIN)/python -m pip install -qq --no-deps -e .
	@touch $@

$(VENV)/.dev: $(VENV)/.runtime requirements-dev.txt
	@$(BIN)/python -m pip install -qq -r requirements-dev.txt
	@touch $@
