PYTHON ?= python3
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.12
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

.PHONY: run test test-install lint format bench pictures browser

run: .venv/app
	$(BIN)/gbviz

test: .venv/test browser
	$(BIN)/python -m pytest

# Installs a wheel and a git URL into clean environments made with $(PYTHON), and runs the app from each.
test-install: .venv/test browser
	INSTALL_PYTHON=$(PYTHON) $(BIN)/python -m pytest tests/browser/installing.py

lint: .venv/test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci

format: .venv/test
	$(BIN)/ruff format
	$(BIOME) format --write

bench: .venv/bench browser .venv/r
	$(ONE_THREAD) RSCRIPT=.venv/r/bin/Rscript $(BIN)/python -m benchmarks.fitting
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.app
	$(ONE_THREAD) $(BIN)/python -m benchmarks.accuracy

pictures: .venv/test browser
	$(BIN)/python -m docs.pictures

browser: .venv/test
	command -v chromium \
	|| { [ "$$(id -u)" = 0 ] && apt-get update && apt-get install -y chromium && chromium --version; } \
	|| $(BIN)/playwright install chromium

.venv/app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test .venv/bench: .venv/app
	$(BIN)/python -m pip install --quiet --group $(@F)
	touch $@

.venv/r: | .venv/app
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge r-mboost
