# `make` builds build/terraind and installs nothing. See the README for the other targets.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

# A world is the same to the bit on every machine only if nothing fuses a multiply and an add, which
# gcc's vectoriser does despite -ffp-contract=off. Kernels use explicit vectors in its place.
EXACT := -ffp-contract=off -fno-tree-vectorize -fno-math-errno
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wno-missing-field-initializers -Wno-psabi
LANGUAGE := -std=c17 -D_GNU_SOURCE -I. $(WARNINGS)
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(EXACT) -pthread -MMD -MP
LDLIBS := -lmicrohttpd -ljansson -lsqlite3 -lpng -lisal -lz -lm -pthread

ISAS := baseline $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
ISA_FLAGS_avx2 := -DKERNEL_AVX2 -mavx2
ISA_FLAGS_avx512 := -DKERNEL_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl

ROOMS := core config cache server
SOURCES := $(sort $(shell find $(ROOMS) -name '*.c'))
HEADERS := $(sort $(shell find $(ROOMS) -name '*.h'))
KERNELS := $(filter %.simd.c,$(SOURCES))
RECIPES := $(sort $(wildcard config/recipes/*.json))
VIEWER := $(sort $(wildcard server/viewer/*))
GENERATED := built_in_recipes viewer_files source_hash

KERNEL_OBJECTS := $(foreach isa,$(ISAS),$(KERNELS:%.simd.c=$(BUILD)/%.$(isa).o))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(KERNELS) server/main.c,$(SOURCES))) \
	$(KERNEL_OBJECTS) $(GENERATED:%=$(BUILD)/generated/%.o)

.PHONY: all install clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/terraind

$(BUILD)/terraind: $(BUILD)/server/main.o $(BUILD)/libterraind.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/libterraind.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define KERNEL_RULE
$(BUILD)/%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(COMPILE) -c $< -o $@

# A folder is a prerequisite too, so that removing a file from it counts.
$(BUILD)/generated/built_in_recipes.c: config/embed.sh config/recipes $(RECIPES)
	@mkdir -p $(@D)
	@sh config/embed.sh built_in_recipes $(RECIPES) >$@

$(BUILD)/generated/viewer_files.c: config/embed.sh server/viewer $(VIEWER)
	@mkdir -p $(@D)
	@sh config/embed.sh viewer_files $(VIEWER) >$@

$(BUILD)/generated/source_hash.c: $(SOURCES) $(HEADERS)
	@mkdir -p $(@D)
	@echo "const char source_hash[] = \"$$(cat $^ | sha256sum | cut -c1-64)\";" >$@

install: $(BUILD)/terraind
	install -D -m 755 $< $(DESTDIR)$(PREFIX)/bin/terraind

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
