PYTHON ?= python3
BIN := .venv/bin
# Wheels only, so that a missing one fails at once instead of starting a compiler.
PIP_INSTALL := pip install --quiet --disable-pip-version-check --only-binary :all:

.PHONY: sandbox serve test check bench constraints

sandbox: .venv/.sandbox
	$(BIN)/sandtable sandbox $(ARGS)

serve: .venv/.base
	$(BIN)/sandtable serve

# Four workers even on two cores, since many tests wait for a browser or another process.
test: .venv/.dev
	$(BIN)/pytest -q -n 4 --dist worksteal $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and \
	"Sandtable needs Python 3.15 or later. Name one, as in: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# Each stamp file records that the project is installed with one extra.
.venv/.base .venv/.sandbox .venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/$(PIP_INSTALL) -c constraints.txt -e '.$(if $(filter base,$*),,[$*])'
	touch $@

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/$(PIP_INSTALL) '.[dev,bench]'
	build/pins/bin/pip freeze --exclude sandtable > constraints.txt
