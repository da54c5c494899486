PYTHON ?= python3
# One more than two cores, since browser tests spend a third of their time waiting for the page to settle.
WORKERS ?= 3
NODE := $(shell cat .node-version)
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.13
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# Each worker takes an unbroken stretch of the tests, so it starts a server and a browser only once, and a
# worker that has finished takes over the end of another's stretch.
PYTEST := $(ONE_THREAD) $(BIN)/python -m pytest --numprocesses $(WORKERS) --dist worksteal
# Installs Debian packages, or fails unless this is root on a system that has apt.
apt = { [ "$$(id -u)" = 0 ] && apt-get update -qq \
	&& DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(1); }

.PHONY: run test test-install lint format bench peers pictures browser desktop node

run: .venv/app
	$(BIN)/gbviz

test: .venv/test browser desktop
	$(PYTEST)

# Installs a wheel and a git URL into clean environments made with $(PYTHON), and runs the app from each.
# Also resolves the requirements for other systems, and runs the kernels on an Intel Mac's Numba.
test-install: .venv/test browser
	INSTALL_PYTHON=$(PYTHON) $(PYTEST) tests/browser/installing.py

lint: .venv/test node
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci

format: .venv/test node
	$(BIN)/ruff format
	$(BIOME) format --write

bench: .venv/bench browser .venv/r
	$(ONE_THREAD) RSCRIPT=.venv/r/bin/Rscript $(BIN)/python -m benchmarks.fitting
	$(ONE_THREAD) $(BIN)/python -m benchmarks.default_fit
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.app
	$(ONE_THREAD) $(BIN)/python -m benchmarks.accuracy
	$(ONE_THREAD) $(BIN)/python -m benchmarks.forecasts

# Measures again the peers' results that are stored in benchmarks/peers.
peers: .venv/bench
	$(ONE_THREAD) $(BIN)/python -m benchmarks.peers

pictures: .venv/test browser
	$(BIN)/python -m docs.pictures

# The headless shell runs the tests with less work. Without it they use Chromium itself.
browser: .venv/test
	{ command -v chromium && command -v chromium-headless-shell; } || $(call apt,chromium chromium-headless-shell) \
	|| command -v chromium || $(BIN)/playwright install chromium

# A virtual screen for the tests of real keys and the full screen, and a second browser.
DESKTOP := --no-install-recommends xvfb xauth xdotool openbox firefox-esr
desktop:
	{ command -v Xvfb && command -v xdotool && command -v openbox \
	  && { command -v firefox-esr || command -v firefox; }; } \
	|| $(call apt,$(DESKTOP)) \
	|| echo "The tests on a virtual screen will fail. On Debian, run: sudo apt-get install $(DESKTOP)"

node:
	node --eval 'process.exit(+(parseInt(process.versions.node) < $(NODE)))' \
	|| { echo "The JavaScript checks need Node.js $(NODE) or later, with npm."; false; }

.venv/app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv || { $(call apt,python3-venv) && $(PYTHON) -m venv .venv; }
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test .venv/bench: .venv/app
	$(BIN)/python -m pip install --quiet --group $(@F)
	touch $@

.venv/r: | .venv/app
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge r-mboost
