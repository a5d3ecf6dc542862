PYTHON ?= python3
EXTRAS ?= dev
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := $(VENV)/ready-$(EXTRAS)
JAVASCRIPT := .ci/javascript
LEFT_OUT = $(shell cat tests/slow.txt)

.PHONY: setup run stop test test-all test-agents lint docs bench constraints

setup: $(READY)

run: $(READY)  ## Start a demo brain that has learned this repository.
	@$(BIN)/python examples/demo.py

stop: $(READY)
	@$(BIN)/synaptide stop --data .demo

test: $(READY)  ## The tests start thousands of processes, which should not each compile the source.
	$(BIN)/python -m compileall -q app adapters schema migrations
	$(BIN)/python -m pytest -q -rs -n 2 --dist loadfile $(addprefix --ignore=,$(LEFT_OUT))

test-all:  ## Also the files in tests/slow.txt, which take as long as all the others together.
	$(MAKE) test LEFT_OUT=

test-agents: $(READY)  ## Drive the real Claude Code, Codex, Copilot CLI, Gemini CLI and OpenCode. It needs npm.
	.ci/install-agents .real-agents
	AGENTS_HOME=.real-agents $(BIN)/python -m pytest -q -rs -n 2 tests/agents/test_real_agents.py

lint: $(READY) $(JAVASCRIPT)/node_modules  ## It needs npm.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(JAVASCRIPT)/check

docs: $(READY)
	$(BIN)/python tests/references.py

bench: $(READY)  ## Measure beside the peers. basic-memory needs PEER_PYTHON to be 3.12 or later.
	$(BIN)/python benchmarks/peers.py $(or $(REPOSITORY),.) --python $(or $(PEER_PYTHON),$(PYTHON)) $(BENCH_OPTIONS)

constraints:  ## Pin what is installed, after `make setup EXTRAS=dev,models,test-server`.
	$(BIN)/python -m pip list --format freeze --exclude-editable --exclude pip --exclude setuptools \
		| sed 's/+cpu$$//' > constraints.txt

$(JAVASCRIPT)/node_modules: $(JAVASCRIPT)/package.json
	npm install --silent --no-audit --no-fund --no-package-lock --prefix $(JAVASCRIPT)
	@touch $@

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[$(EXTRAS)]"
	@touch $@
