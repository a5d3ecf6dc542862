PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
EXTRAS ?= dev
READY := $(VENV)/ready-$(EXTRAS)

.PHONY: run stop test lint docs bench constraints

run: $(READY)  ## Start a demo brain that has learned this repository.
	@$(BIN)/python examples/demo.py

stop: $(READY)
	@$(BIN)/synaptide stop --data .demo

test: $(READY)
	$(BIN)/python -m pytest -q

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)  ## Measure beside the peers. basic-memory needs PEER_PYTHON to be 3.12 or later.
	$(BIN)/python benchmarks/peers.py $(or $(REPOSITORY),.) --python $(or $(PEER_PYTHON),$(PYTHON)) $(BENCH_OPTIONS)

docs: $(READY)
	$(BIN)/python tests/references.py

constraints:  ## Pin the versions that are installed.
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[$(EXTRAS)]"
	@touch $@
