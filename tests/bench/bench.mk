# `make bench` times terraind beside packaged peers. ROWS="noise png" picks rows, and TERRAIND_SIMD
# the instruction set.

.PHONY: bench

NEEDS_bench := build peers load node

BENCH_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/*.c))

# The peers promise no exact bits, so they get all that the compiler can do.
$(BUILD)/tests/bench/peers.o: EXACT := -O3

$(BUILD)/bench: $(BENCH_OBJECTS) $(BUILD)/internal.a
	$(call step,link,$@) $(LINK) $^ -ldeflate $(LDLIBS) -o $@

bench: $(BUILD)/bench $(BUILD)/terraind $(NODE_MODULES)
	@PATH="$$PATH:/usr/sbin" TERRAIND=$(abspath $(BUILD)/terraind) $< $(ROWS)
	+@$(if $(ROWS),:,$(SUBMAKE) survey)

# Every product and query, on every kind of world. CASES is a pattern that picks some.
.PHONY: survey
NEEDS_survey := build node
survey: $(BUILD)/terraind
	@TERRAIND=$(abspath $<) node tests/bench/survey.mjs '$(CASES)'

# Saved worlds in PostgreSQL, beside SQLite.
.PHONY: bench-stores
NEEDS_bench-stores := build node load postgres
bench-stores: $(BUILD)/terraind
	@TERRAIND=$(abspath $<) node tests/bench/stores.mjs
