# libFuzzer on the parsers, as part of the Makefile. Each tests/fuzz/NAME_fuzz.c is a target.

.PHONY: fuzz test-fuzz fuzzers

NEEDS_fuzz := build clang fuzz
NEEDS_test-fuzz := $(NEEDS_fuzz)

FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 60

# Optimising under three sanitizers would take longer than the short run does.
FUZZ_FLAGS := -O0 -g1 -fsanitize=fuzzer-no-link $(SANITIZERS)

# The short run is counted and seeded, and starts from the seeds alone.
test-fuzz: FUZZ_RUN := fresh -seed=1
fuzz: FUZZ_RUN := kept -max_total_time=$(FUZZ_SECONDS)

fuzz test-fuzz: | packages
	+@$(SUBMAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' FUZZ_RUN='$(FUZZ_RUN)' fuzzers

fuzzers: $(FUZZERS:%=$(BUILD)/tests/fuzz/%_fuzz.run)

$(FUZZERS:%=$(BUILD)/tests/fuzz/%_fuzz): %: %.o $(BUILD)/tests/fuzz/fuzz.o $(BUILD)/internal.a
	$(call step,link,$@) $(LINK) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

$(BUILD)/tests/fuzz/image_fuzz: LDLIBS += -Wl,--wrap=scan_begin

%_fuzz.run: %_fuzz
	@sh tests/fuzz/run.sh $< $(FUZZ_RUN) $(if $(filter fresh,$(FUZZ_RUN)),-runs=$(FUZZ_INPUTS))

# An input of saved_fuzz makes a world, and costs as much as twenty of the others'.
FUZZ_INPUTS := 3000
$(BUILD)/tests/fuzz/saved_fuzz.run: FUZZ_INPUTS := 500
