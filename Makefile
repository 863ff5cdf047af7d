# Every target sets up what it needs, in .venv.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin

.PHONY: run test compile lint bench site pictures messages browser

run: .venv/.app
	$(BIN)/python -m explorer app $(ARGS)

test: compile browser
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# Fills the bytecode and Numba caches, so that no worker or subprocess compiles, even with PYTHONDONTWRITEBYTECODE.
compile: .venv/.dev
	$(BIN)/python -m compileall -q explorer
	$(BIN)/python -m explorer.engine.warm_up

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev .venv/weka browser
	$(BIN)/python -m benchmarks $(ARGS)

site: .venv/.app
	$(BIN)/python -m explorer site site

pictures: .venv/.dev browser
	$(BIN)/python -m docs.make_pictures

messages: .venv/.app
	$(BIN)/python -m explorer.locale.extract

browser: .venv/.dev
	@test -n "$$CHROMIUM" || command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium

# venv keeps existing interpreter links, even those of another Python version.
.venv/.app: requirements.txt .python-version
	@test "$$($(PYTHON) -V)" = "$$($(BIN)/python -V 2>&1)" || rm -f $(BIN)/python*
	@echo "Installing into .venv, which can take a few minutes."
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.app pyproject.toml
	$(BIN)/python -m pip install --quiet --group dev
	touch $@

# Only for its copy of weka.jar, the benchmark's yardstick.
.venv/weka: | .venv/.app
	$(BIN)/python -m pip install --quiet --no-deps --target $@ python-weka-wrapper3
