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
	$(call part,unit tests and right answers,$(TESTS) -m "not (full or audit or own_spark)")
	$(call part,kernels and set-up,$(TESTS) -m "own_spark and not (full or audit)")
	$(call part,nbval over the masters,$(NBVAL) solutions/$(LESSON)*)

test-full: setup
	$(call part,known mistakes and question keys,$(TESTS) -m "full and not (audit or own_spark)")
	$(call part,whole-system tests,$(TESTS) --dist loadgroup -m "full and own_spark and not audit")
	$(call part,nbval over the editions,$(NBVAL) notebooks/$(LESSON)*)

audit: setup
	$(call part,mutants and seeds,$(TESTS) -m "audit and not own_spark")
	$(call part,autograding,$(TESTS) -m "audit and own_spark")

lint: venv
	$(call part,ruff and mypy and import-linter,$(RUN) ruff check . && $(RUN) ruff format --check . && $(RUN) mypy && .venv/bin/lint-imports --no-cache)

notebooks: setup
	@$(RUN) sparkcourse.course.masters "$(LESSON)"

bench: setup
	@$(RUN) benchmarks $(BENCH)
