# The checks that a world is the same to the bit everywhere, as part of the Makefile.

CROSS_CHECKS := exact-clang $(if $(X86),exact-aarch64-gcc exact-aarch64-clang)
.PHONY: test-exact test-exact-cross exact hashes $(CROSS_CHECKS) pin

NEEDS_test-exact := build
NEEDS_test-exact-cross := build clang $(if $(X86),aarch64)
NEEDS_pin := build

test-exact: exact
test-exact-cross: $(filter-out $(SKIP),$(CROSS_CHECKS))

PROBE := $(BUILD)/tests/exact/probe$(EXE)
PROBE_FILES := $(sort $(wildcard tests/exact/recipes/*))
PROBE_LIBS := $(if $(PORT),$(PORT_LDFLAGS),$(LIBRARY_LIBS))
IMAGE_OBJECTS := $(filter $(BUILD)/config/images/%,$(OBJECTS))

# The other formats of image need libtiff or libjpeg.
PROBE_OBJECTS := $(addprefix $(BUILD)/,tests/exact/probe.o tests/exact/volume.o tests/exact/places.o generated/probe_files.o) \
	$(filter %/raw.o %/earth.o,$(IMAGE_OBJECTS)) $(LIBRARY_OBJECTS) \
	$(filter-out %/imports.o,$(PORT_OBJECTS))

$(BUILD)/generated/probe_files.c: tools/embed.sh tests/exact/recipes $(PROBE_FILES) | packages
	$(call step,embed,$@) sh $< probe_files $(PROBE_FILES) >$@

# The 16-lane kernels without AVX-512's instructions, so that any x86-64 processor can run them.
ISA_FLAGS_lowered := -DKERNEL_AVX512
$(eval $(call KERNEL_RULE,lowered))

$(PROBE): $(PROBE_OBJECTS)
$(PROBE)-lowered: $(PROBE_OBJECTS:.avx512.o=.lowered.o)
$(PROBE) $(PROBE)-lowered:
	$(call step,link,$@) $(LINK) $^ $(PROBE_LIBS) -o $@
	@$(call port_finish,$@)

INEXACT := $(BUILD)/tests/exact/inexact.o
$(INEXACT): EXACT := -O2 -ffp-contract=fast $(if $(X86),-mfma)

# The code that makes values. A cross build has only what the probe needs.
EXACT_OBJECTS := $(CORE_OBJECTS) $(filter $(if $(CROSS),$(PROBE_OBJECTS),%),$(IMAGE_OBJECTS))

# Checks this build. Another architecture's needs EMULATOR, and the prefix of its binutils in CROSS.
exact: hashes $(INEXACT) $(EXACT_OBJECTS)
	@CROSS=$(CROSS) sh tests/exact/check_code.sh $(INEXACT) $(EXACT_OBJECTS)

hashes: $(PROBE) $(if $(PORT),,$(if $(X86),$(PROBE)-lowered))
	@EMULATOR='$(EMULATOR)' sh tests/exact/check_hashes.sh $(PROBE)

exact-clang: | packages
	+@$(SUBMAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS=-O2 exact

ARM_ROOT := $(BUILD)/aarch64-root
ARM_PACKAGES := libjansson-dev libpng-dev zlib1g-dev
ARM_CC_gcc := aarch64-linux-gnu-gcc
ARM_CC_clang := clang --target=aarch64-linux-gnu

$(ARM_ROOT)/unpacked: tools/unpack.sh | packages
	@sh $< arm64 $(@D) $(ARM_PACKAGES)
	@touch $@

exact-aarch64-gcc exact-aarch64-clang: exact-aarch64-%: $(ARM_ROOT)/unpacked
	+@$(SUBMAKE) BUILD=$(BUILD)/aarch64-$* CC='$(ARM_CC_$*)' CFLAGS=-O2 \
		CPPFLAGS='-isystem $(ARM_ROOT)/usr/include -isystem $(ARM_ROOT)/usr/include/aarch64-linux-gnu' \
		LDFLAGS='-static -L$(ARM_ROOT)/usr/lib/aarch64-linux-gnu' \
		CROSS=aarch64-linux-gnu- EMULATOR=qemu-aarch64 exact

pin: $(PROBE)
	$< baseline >$<.txt
	mv $<.txt tests/exact/pinned.txt
