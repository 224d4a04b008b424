PYTHON ?= python3
# The start of a lesson's name, such as 03. Empty means every lesson, and the engine.
LESSON ?=
# Spark processes at once. Each wants a core and 2 GB.
JOBS ?= 2
# Benchmarks to run, such as "start check". Empty means all.
BENCH ?=

RUN := .venv/bin/python -m
PYTEST := $(RUN) pytest -q -n $(JOBS)
TESTS := $(PYTEST) tests --dist worksteal --lesson="$(LESSON)"
NBVAL := $(PYTEST) --dist loadscope --no-loadscope-reorder --nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg

# `make test` has the engine's tests and two short lessons, or else the one lesson that is named.
QUICK := not (full or audit or own_spark$(if $(LESSON),, or lesson))
SHORT := $(wildcard $(foreach lesson,$(or $(LESSON),00 12),solutions/$(lesson)*/*.ipynb))
# Size stands in for time: the longest go first, so that no core is left waiting at the end.
NOTEBOOKS := $(shell ls -S solutions/$(LESSON)*/*.ipynb notebooks/$(LESSON)*/*.ipynb)

# Runs one part and prints what it took. pytest's 5 means no tests, which one lesson may well have.
define part
@echo "== $(1)"; started=$$(date +%s); $(2); status=$$?; \
echo "== $(1): $$(($$(date +%s) - started)) s"; \
[ $$status = 0 ] || { [ $$status = 5 ] && [ -n "$(LESSON)" ]; }
endef

.PHONY: lab setup venv test test-full audit lint notebooks bench
.NOTPARALLEL:

lab: venv
	@$(RUN) sparkcourse lab work

venv:
	@$(PYTHON) tools/make_venv.py

setup: venv
	@$(RUN) sparkcourse setup

test: setup
	$(call part,unit tests,$(TESTS) -m "$(QUICK)")
	$(call part,nbval over $(SHORT),$(NBVAL) $(SHORT))

test-full: setup
	$(call part,right answers and known mistakes,$(TESTS) -m "not ($(QUICK)) and not (audit or own_spark)")
	$(call part,kernels and whole-system tests,$(TESTS) --dist loadgroup -m "own_spark and not audit")
	$(call part,nbval over the other masters and the editions,$(NBVAL) $(filter-out $(SHORT),$(NOTEBOOKS)))

audit: setup
	$(call part,mutants and seeds,$(TESTS) -m "audit and not own_spark")
	$(call part,autograding,$(TESTS) -m "audit and own_spark")

lint: venv
	$(call part,ruff and mypy and import-linter,$(RUN) ruff check . && $(RUN) ruff format --check . && $(RUN) mypy && .venv/bin/lint-imports --no-cache)

notebooks: setup
	@$(RUN) sparkcourse.course.masters "$(LESSON)"

bench: setup
	@$(RUN) benchmarks $(BENCH)
