# Formatting and static checks, as part of the Makefile.

.PHONY: lint lint-quick lint-format lint-c lint-js lint-shell format

NEEDS_lint-format := lint
NEEDS_lint-c := build unit peers clang lint wasm windows
NEEDS_lint-js := node
NEEDS_lint-shell := lint
NEEDS_lint = $(NEEDS_lint-c) $(NEEDS_lint-js) $(NEEDS_lint-rooms)
# It installs lint-c's packages too, so that lint-c can then run beside a goal that installs.
NEEDS_lint-quick = $(NEEDS_lint)
NEEDS_format := lint

OWN := $(ROOMS) $(wildcard clients) docs tests tools
find_own = $(sort $(shell find $(OWN) -name node_modules -prune -o -name '$(1)' -print))
C_FILES := $(call find_own,*.[ch])

lint: lint-quick lint-c
lint-quick: lint-format lint-rooms lint-shell lint-js

format: | packages
	@clang-format -i $(C_FILES)

lint-format: | packages
	$(call step,check,format) clang-format --dry-run --Werror $(C_FILES)

lint-shell: | packages
	$(call step,check,shell) shellcheck .ci/run $(call find_own,*.sh)

lint-js: $(NODE_MODULES)
	$(call step,check,JavaScript) cd tests && npm run --silent lint

lint-c: $(patsubst %.c,$(BUILD)/lint/%.s,$(filter %.c,$(C_FILES)))

# How far the static analyzer follows each function's paths, which is most of the linter's time.
ANALYZER_NODES ?= 225000
ANALYZER := -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

# gcc finds some faults only while it optimises. clang-tidy reports clang's own warnings too.
$(BUILD)/lint/%.s: %.c .clang-tidy | packages
	$(call step,lint,$<) gcc $(LANGUAGE) $(CPPFLAGS) -O2 $(EXACT) -Werror -MMD -MP -MT $@ -S $< -o $@
	@log=$$(clang-tidy --quiet $< -- $(LANGUAGE) $(CPPFLAGS) $(ANALYZER) 2>&1) || { echo "$$log"; exit 1; }
	@$(if $(filter $<,$(KERNELS)),$(foreach isa,$(filter-out baseline,$(ISAS)),$(foreach cc,gcc clang, \
		$(cc) $(LANGUAGE) $(CPPFLAGS) $(ISA_FLAGS_$(isa)) -Werror -fsyntax-only $< &&))) true

# These include the header as an installed one.
$(BUILD)/lint/docs/%.s: LANGUAGE += -Icore
$(BUILD)/lint/tests/packaging/%.s: LANGUAGE += -Icore

# A port's files stand in for its C library, and so have that library's reserved names.
LINT_TARGET_wasm := wasm32-wasi
LINT_TARGET_windows := x86_64-w64-mingw32

$(BUILD)/lint/tools/ports/%.s: tools/ports/%.c .clang-tidy | packages
	$(call step,lint,$<) log=$$(clang-tidy --quiet --checks=-bugprone-reserved-identifier $< -- \
		$(LANGUAGE) --target=$(LINT_TARGET_$(*D)) \
		$(if $(filter wasm,$(*D)),-mexception-handling) 2>&1) || { echo "$$log"; exit 1; }
	@touch $@

include tests/rooms.mk
