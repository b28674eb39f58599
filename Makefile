# `make` builds build/terraind and installs nothing. docs/contributing.md lists the other targets.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

# A job for each processor, unless -j says otherwise or `clean` would race with a build.
ifeq ($(filter-out 0,$(MAKELEVEL))$(filter clean,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules

# A step prints one short line, or with V=1 its commands. Usage: $(call step,VERB,NAME) COMMAND
step = $(if $(V),,@printf '  %-6s %s\n' $(1) $(2);) mkdir -p $(@D);

# A world is the same to the bit on every machine only if arithmetic is done as it is written. These
# come after the user's flags and undo them; core/base/exact.h refuses those that they do not undo.
# gcc's vectoriser fuses a multiply and an add despite -ffp-contract=off, so kernels use explicit
# vectors in its place. Link-time optimisation would compile everything again, with other flags.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto \
	-fno-tree-vectorize -fno-tree-slp-vectorize \
	$(if $(filter -ftree-loop-vectorize,$(CC) $(CPPFLAGS) $(CFLAGS)),-fno-tree-loop-vectorize)
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wno-missing-field-initializers -Wno-psabi
LANGUAGE := -std=c17 -D_GNU_SOURCE -DTERRAIND_UNFUSED -I. $(WARNINGS)

# The daemon and the libraries share their objects. A port sets its own, in tools/ports/ports.mk.
PLATFORM := -pthread -fPIC -fvisibility=hidden
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(EXACT) $(PLATFORM) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)
LIBRARY_LIBS := -ljansson -lpng -lz -lm -pthread
LDLIBS := -lmicrohttpd -lsqlite3 -ltiff -ljpeg -lisal -lmeshoptimizer $(LIBRARY_LIBS)

# A build with other tools or flags is this Makefile again, with another folder.
SUBMAKE = $(MAKE) HAVE_PACKAGES=1

# The compiler may not be installed yet.
X86 := $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null || uname -m))
ISAS := baseline $(if $(X86),avx2 avx512)
ISA_FLAGS_avx2 := -DKERNEL_AVX2 -mavx2
ISA_FLAGS_avx512 := -DKERNEL_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl

ROOMS := core config cache server
SOURCES := $(sort $(shell find $(ROOMS) -name '*.c'))
HEADERS := $(sort $(shell find $(ROOMS) -name '*.h'))
KERNELS := $(filter %.simd.c,$(SOURCES))
RECIPES := $(sort $(wildcard config/recipes/*.json))
# server/viewer/client is a link to the npm package's sources, of which the viewer uses these.
VIEWER_CLIENT := arguments decode decode-heights error http tasks
VIEWER := $(sort $(shell find server/viewer -type f) $(VIEWER_CLIENT:%=server/viewer/client/%.js))
OPENAPI := server/routes/openapi.json
GENERATED := built_in_recipes viewer_files openapi_files source_hash

# What generates and encodes replies. Its hash is in every cache key, so a change to other code
# leaves the caches warm.
HASHED := $(filter core/% config/% server/routes/% server/request/exchange.c, \
	$(filter-out config/settings.%,$(SOURCES) $(HEADERS))) $(OPENAPI)

KERNEL_OBJECTS := $(foreach isa,$(ISAS),$(KERNELS:%.simd.c=$(BUILD)/%.$(isa).o))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(KERNELS) server/main.c,$(SOURCES))) \
	$(KERNEL_OBJECTS) $(GENERATED:%=$(BUILD)/generated/%.o)
CORE_OBJECTS := $(filter $(BUILD)/core/%,$(OBJECTS))
LIBRARY_OBJECTS := $(CORE_OBJECTS) $(BUILD)/generated/built_in_recipes.o

.PHONY: all run install install-bin deb clean packages
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/terraind

run: $(BUILD)/terraind
	$< $(ARGS)

install: install-bin install-lib

install-bin: $(BUILD)/terraind
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/terraind"

deb: $(BUILD)/terraind lib
	@rm -rf $(BUILD)/deb
	+@$(SUBMAKE) --silent install DESTDIR=$(BUILD)/deb/root PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture --query DEB_HOST_MULTIARCH)
	@sh tools/debian/build.sh $(BUILD)/deb

clean:
	rm -rf $(BUILD)

# NEEDS_goal lists the purposes in tools/packages.txt that a goal installs. A goal without such a
# list installs nothing, and only names what the build lacks.
NEEDS_run := build
NEEDS_deb := build deb
NEEDS = $(sort $(foreach goal,$(MAKECMDGOALS),$(NEEDS_$(goal))))
CHECKED = $(if $(filter-out lib install-lib clean,$(or $(MAKECMDGOALS),all)),build,library)

packages:
ifndef HAVE_PACKAGES
	@sh tools/setup.sh $(if $(NEEDS),install $(NEEDS),check $(CHECKED))
endif

$(BUILD)/terraind: $(BUILD)/server/main.o $(BUILD)/internal.a
	$(call step,link,$@) $(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/internal.a: $(OBJECTS)
	$(call step,pack,$@) rm -f $@; $(AR) qcs $@ $^

# The flags are in this file, so a checkout that was built before a change to them builds again.
$(BUILD)/%.o: %.c Makefile | packages
	$(call step,cc,$@) $(COMPILE) -c $< -o $@

define KERNEL_RULE
$(BUILD)/%.$(1).o: %.simd.c Makefile | packages
	$$(call step,cc,$$@) $$(COMPILE) $$(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c Makefile | packages
	$(call step,cc,$@) $(COMPILE) -c $< -o $@

# A folder is a prerequisite too, so that removing a file from it counts.
$(BUILD)/generated/built_in_recipes.c: tools/embed.sh config/recipes $(RECIPES) | packages
	$(call step,embed,$@) sh $< built_in_recipes $(RECIPES) >$@

$(BUILD)/generated/viewer_files.c: tools/embed.sh $(sort $(dir $(VIEWER))) $(VIEWER) | packages
	$(call step,embed,$@) sh $< viewer_files $(VIEWER) >$@

$(BUILD)/generated/openapi_files.c: tools/embed.sh $(OPENAPI) | packages
	$(call step,embed,$@) sh $< openapi_files $(OPENAPI) >$@

$(BUILD)/generated/source_hash.c: $(HASHED) | packages
	$(call step,hash,$@) echo "const char source_hash[] = \"$$(cat $^ | sha256sum | cut -c1-64)\";" >$@

include tools/library.mk tools/ports/ports.mk
-include clients/js/js.mk
-include tests/tests.mk
-include tests/make/make.mk
-include tests/bench/bench.mk
-include tests/docs/docs.mk
-include $(shell find $(addprefix $(BUILD)/,$(ROOMS) generated tests tools/ports lint) -name '*.d' 2>/dev/null)
