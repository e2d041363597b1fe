BIN := .venv/bin
# Many tests wait on real processes, so there are more workers than a small machine has cores.
JOBS ?= 3
# Tools that the machine lacked are fetched into .tools, and come after the machine's own.
export PATH := $(CURDIR)/$(BIN):$(PATH):$(CURDIR)/.tools/bin

.DEFAULT_GOAL := help
.PHONY: help run test lint format setup venv redis chromium firefox caddy seaweedfs node-modules

help: ## List these targets
	@awk -F ':.*## ' '/^[a-zA-Z0-9_-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: .venv/.with-server redis ## Set up, serve, and play the demo fight (ARGS="--port 9000")
	exec $(BIN)/estoc serve --demo $(ARGS)

# The tests start hundreds of Python processes. Where bytecode is turned off, each would compile Estoc again.
test: export PYTHONDONTWRITEBYTECODE :=
test: setup ## Set up and run the tests (ARGS="tests/rules -x", JOBS=auto)
	$(BIN)/pytest -n $(JOBS) --dist worksteal -rfEs $(ARGS)

lint: venv node-modules ## Check style, types and the layering of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@if [ -f package.json ]; then npm run lint; fi

format: venv ## Format the Python sources
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

setup: venv redis node-modules chromium firefox caddy seaweedfs ## Get everything that the tests use, without root

venv: .venv/.with-dev

# The stem names an extra of pyproject.toml; `server` stands for none. One pip runs at a time.
.venv/.with-%: pyproject.toml
	@sh scripts/venv.sh $(filter-out server,$*)
	@touch $@
.NOTPARALLEL:

redis chromium firefox caddy seaweedfs node-modules:
	@sh scripts/$@.sh

-include mk/*.mk
