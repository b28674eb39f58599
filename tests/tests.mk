# The tests, as part of the Makefile. docs/contributing.md describes the targets.

.PHONY: test test-all test-unit test-unit-sanitized test-e2e test-e2e-sanitized test-browser
.PHONY: test-blender programs sanitized

NEEDS_test-unit := build unit
NEEDS_test-unit-sanitized := build unit
NEEDS_test-e2e := build node gis trace
NEEDS_test-e2e-sanitized := build unit node gis trace
NEEDS_test-browser := build node browser
NEEDS_test-blender := build node blender

# Each suite has a stage that compiles, and stages with daemons and browsers. Those have time-outs,
# so they do not compete with the compilers.
QUICK_COMPILED := test-unit test-exact test-docs test-library
SLOW_COMPILED := test-unit-sanitized test-exact-cross test-make test-fuzz test-wasm test-csharp \
	$(if $(X86),test-windows)
SLOW_TIMED := test-e2e-sanitized test-postgresql test-packages test-load-threads test-js test-browser \
	test-blender

needs_of = $(foreach goal,$(1),$(NEEDS_$(goal)))
NEEDS_test = $(call needs_of,$(QUICK_COMPILED) test-e2e)
NEEDS_test-all = $(call needs_of,test $(SLOW_COMPILED) $(SLOW_TIMED))

test: $(QUICK_COMPILED)
	+@$(SUBMAKE) test-e2e

# SKIP names slow goals to leave out.
test-all: test | packages
	+@$(SUBMAKE) $(filter-out $(SKIP),$(SLOW_COMPILED))
	+@for goal in $(filter-out $(SKIP),$(SLOW_TIMED)); do LOAD_SECONDS=5 $(SUBMAKE) $$goal || exit; done

# Unit tests. Each *_test.c is a program, and the other files are helpers for all of them.

UNIT_TESTS := $(basename $(wildcard tests/unit/*_test.c))
UNIT_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))

$(UNIT_TESTS:%=$(BUILD)/%): %: %.o $(UNIT_HELPERS) $(BUILD)/internal.a
	$(call step,link,$@) $(LINK) $^ -lcmocka $(LDLIBS) -o $@

LIBRARY_DRIVER := $(BUILD)/tests/e2e/support/library

$(LIBRARY_DRIVER): %: %.o $(BUILD)/internal.a
	$(call step,link,$@) $(LINK) $^ $(LDLIBS) -o $@

SANITIZED := $(BUILD)/sanitized
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
SANITIZE := -O1 -g1 $(SANITIZERS)

programs: all $(UNIT_TESTS:%=$(BUILD)/%) $(LIBRARY_DRIVER)
	@:

sanitized: | packages
	+@$(SUBMAKE) BUILD=$(SANITIZED) CFLAGS='$(SANITIZE)' programs

$(UNIT_TESTS:%=$(SANITIZED)/%): sanitized ;

# PROGRAM.run is never made, so it always runs. Only a failure shows its output.
%_test.run: %_test
	@$< >$<.log 2>&1 || { cat $<.log; exit 1; }
	@echo "  passed $< ($$(grep -c ' OK ]' $<.log) tests)"

test-unit: $(UNIT_TESTS:%=$(BUILD)/%.run)
test-unit-sanitized: $(UNIT_TESTS:%=$(SANITIZED)/%.run)

# Tests of the real binary.

NODE_MODULES := tests/node_modules/.package-lock.json

$(NODE_MODULES): tests/package.json tests/package-lock.json | packages
	@echo "Installing the tests' npm packages into tests/node_modules"
	@cd tests && npm ci --no-audit --no-fund --loglevel=error

# Installing the packages of these tools would start services, so missing ones are only unpacked.
TOOLS := $(BUILD)/tools
TOOLS_PATH = PATH="$$PATH:/usr/sbin:$(abspath $(TOOLS))/usr/bin:$(abspath $(TOOLS))/usr/sbin"

.PHONY: tools
tools: | packages
	@$(TOOLS_PATH); { command -v nginx && command -v promtool; } >/dev/null || \
		sh tools/unpack.sh "$$(dpkg --print-architecture)" $(TOOLS) nginx prometheus

# Usage: $(call node_test,BUILD,FOLDER,FLAGS). The shell expands the pattern, as Node 18 cannot.
node_test = $(TOOLS_PATH) TERRAIND=$(abspath $(1)/terraind) \
	node --test --test-reporter=spec $(3) $(2)/*.test.mjs

# Node would leave one processor free, but these tests mostly wait for their daemons.
EVERY_PROCESSOR := --test-concurrency=$(shell nproc)

test-e2e: $(BUILD)/terraind $(LIBRARY_DRIVER) $(NODE_MODULES) tools
	$(call node_test,$(BUILD),tests/e2e,$(EVERY_PROCESSOR))

test-e2e-sanitized: sanitized $(NODE_MODULES) tools
	$(call node_test,$(SANITIZED),tests/e2e,$(EVERY_PROCESSOR))

test-browser: $(BUILD)/terraind $(NODE_MODULES) tools
	$(call node_test,$(BUILD),tests/browser)

test-blender: $(BUILD)/terraind $(NODE_MODULES)
	$(call node_test,$(BUILD),tests/blender)

# Saved worlds on PostgreSQL: the tests of saved worlds again, and then those of several nodes.

.PHONY: test-postgresql
NEEDS_test-postgresql := build node gis postgres
STORE_TESTS := building changes copies edited-objects edits etags library recipe-change routes \
	saved-worlds undo world-tokens durability

test-postgresql: $(BUILD)/terraind $(LIBRARY_DRIVER) $(NODE_MODULES) tools
	STORE=postgresql TERRAIND=$(abspath $<) node --test --test-reporter=spec $(EVERY_PROCESSOR) \
		$(STORE_TESTS:%=tests/e2e/%.test.mjs)
	$(call node_test,$(BUILD),tests/postgresql)

# The crowd of tests/load runs for a minute by itself, and for a few seconds in `make test-all`.

.PHONY: test-load test-load-threads

NEEDS_test-load := build node
NEEDS_test-load-threads := build unit node
THREADED := $(BUILD)/threads

test-load: $(BUILD)/terraind $(NODE_MODULES)
	$(call node_test,$(BUILD),tests/load)

test-load-threads: $(NODE_MODULES) | packages
	+@$(SUBMAKE) BUILD=$(THREADED) CFLAGS='-O1 -g1 -fsanitize=thread' all
	$(call node_test,$(THREADED),tests/load)

include tests/exact/exact.mk tests/fuzz/fuzz.mk tests/packaging/packaging.mk tests/ports/ports.mk
include tests/lint.mk
