PYTHON ?= python3
PORT ?= 8000
HOST ?= 127.0.0.1

BIN := .venv/bin
RUNTIME := .venv/runtime.installed
TOOLS := .venv/tools.installed
NODE_TOOLS := frontend/node_modules/.package-lock.json
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile --no-loadscope-reorder
SCRATCH := $(CURDIR)/.venv/scratch

.PHONY: up test test-stack test-install bench bundle tools lint lint-python lint-frontend lint-generated

up: $(RUNTIME)
	@exec $(BIN)/trinity-studio up --host $(HOST) --port $(PORT)

test: $(TOOLS)
	$(PYTEST) $(ARGS)

# The tests that depend on the database or the broker, on a PostgreSQL and a Redis that are started for them.
test-stack: $(TOOLS)
	$(BIN)/python -m tests.stack $(PYTEST) -m stack $(ARGS)

# Installs from a wheel and from the last commit's git URL, so it needs the package index.
test-install: $(TOOLS)
	$(BIN)/pytest tests/install/check_installed.py $(ARGS)

bench: $(TOOLS)
	$(if $(CORPUS),,$(error Name the corpus: make bench CORPUS=FOLDER [PARTS=...]))
	$(BIN)/python -m tests.bench "$(CORPUS)" $(PARTS)

# These load Django's settings, which must not touch the data of a real studio.
bundle lint-python lint-generated: export STUDIO_DATA := $(SCRATCH)/data
bundle lint-python lint-generated: export DATABASE_URL :=

bundle: $(RUNTIME) $(NODE_TOOLS)
	cd frontend && PATH="$(CURDIR)/$(BIN):$$PATH" npm run api-types && npm run build

lint: lint-python lint-frontend lint-generated

lint-python: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

lint-frontend: $(NODE_TOOLS)
	cd frontend && npm run lint && npm run typecheck && npm test

# Builds beside the committed files, which tests may be reading at the same time.
lint-generated: $(RUNTIME) $(NODE_TOOLS)
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/python manage.py spectacular --fail-on-warn --format openapi-json --file "$(SCRATCH)/schema.json"
	cd frontend && npx openapi-typescript --output "$(SCRATCH)/schema.gen.ts" < "$(SCRATCH)/schema.json"
	cd frontend && npm run build -- --outDir "$(SCRATCH)/bundle"
	@diff -q "$(SCRATCH)/schema.gen.ts" frontend/src/api/schema.gen.ts \
		&& diff -qr "$(SCRATCH)/bundle" static/bundle \
		|| { echo 'Run `make bundle`, and commit what it writes.'; exit 1; }

tools: $(TOOLS) $(NODE_TOOLS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(RUNTIME): pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing Trinity Studio into .venv"
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_OPTIONS) --editable .
	@touch $@

$(TOOLS): requirements-dev.txt requirements-servers.txt $(RUNTIME)
	@echo "Installing the test and lint tools into .venv"
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -r requirements-dev.txt
	@touch $@

$(NODE_TOOLS): frontend/package-lock.json
	cd frontend && npm ci --no-audit --no-fund
