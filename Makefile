PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
LOWEST ?= .venv/lowest

.PHONY: starter test check docs lowest

starter: .venv/installed
	$(BIN)/benchtrial run starter

# The tests start many processes, and each would compile the source again without its bytecode.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The pages are copied with the files that they link to, so that one link serves the repository and the site.
docs: .venv/installed-docs
	rm -rf build/manual && mkdir -p build/manual
	tar cf - README.md CHANGELOG.md docs examples src/benchtrial/protocol/builtin/starter/CREDITS.md | tar xf - -C build/manual
	$(BIN)/zensical build --clean --strict

# The tests beside the lowest versions that pyproject.toml allows; TESTS=tests/store/release_1 compares the answers alone.
# It has its own cache, since each version of Numba would overwrite what the other has compiled.
lowest: $(LOWEST)/installed
	NUMBA_CACHE_DIR=$(abspath $(LOWEST))/compiled $(LOWEST)/bin/pytest $(TESTS)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) '.[dev]'
	touch $@

.venv/installed-docs: .venv/installed
	$(INSTALL) '.[docs]'
	touch $@

# Every "name>=version" in pyproject.toml becomes a constraint to exactly that version.
$(LOWEST)/installed: pyproject.toml
	$(PYTHON) -m venv $(LOWEST)
	sed -nE 's/.*"([A-Za-z0-9_-]+)(\[[a-z]+\])?>=([0-9.]+).*/\1==\3/p' pyproject.toml > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/pip install --quiet --constraint $(LOWEST)/constraints.txt --editable '.[dev]'
	touch $@
