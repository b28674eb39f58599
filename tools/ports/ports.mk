# The library for WebAssembly and for Windows, as part of the Makefile.
#
# A port is this Makefile again, with PORT set and a folder of its own. tools/ports/PORT/ holds its
# flags, and what its C library lacks. Debian has no jansson, libpng or zlib for either, so they are
# compiled from its source packages.

.PHONY: wasm windows
NEEDS_wasm := sources wasm
NEEDS_windows := sources windows

PORT_CC_wasm := clang --target=wasm32-wasi
PORT_CC_windows := x86_64-w64-mingw32-gcc
PORT_CFLAGS ?= -O2
UPSTREAM := $(BUILD)/upstream

# Usage: +@$(call port,PORT) GOAL..., in a rule that depends on $(UPSTREAM)/configured.
port = $(SUBMAKE) PORT=$(1) BUILD=$(BUILD)/$(1) UPSTREAM=$(UPSTREAM) CC='$(PORT_CC_$(1))' \
	CFLAGS='$(PORT_CFLAGS)' CPPFLAGS= LDFLAGS=

ifndef PORT

wasm windows: $(UPSTREAM)/configured
	+@$(call port,$@) port

$(BUILD)/wasm/terraind.wasm: wasm ;
$(BUILD)/windows/terraind.dll: windows ;

$(UPSTREAM)/configured: tools/ports/configure.sh tools/unpack.sh | packages
	@sh tools/unpack.sh source $(@D) jansson libpng1.6 zlib
	@sh $< $(@D)
	@touch $@

else

UPSTREAM_SOURCES := $(wildcard $(UPSTREAM)/jansson/src/*.c) \
	$(patsubst %,$(UPSTREAM)/libpng1.6/png%.c,error get mem read rio rtran rutil set trans) \
	$(UPSTREAM)/libpng1.6/png.c \
	$(patsubst %,$(UPSTREAM)/zlib/%.c,adler32 crc32 inffast inflate inftrees zutil)
UPSTREAM_HEADERS := $(addprefix -isystem $(UPSTREAM)/,jansson/src libpng1.6 zlib)

# What stands in for the libraries that a native build links.
PORT_OBJECTS := $(UPSTREAM_SOURCES:$(UPSTREAM)/%.c=$(BUILD)/upstream/%.o) \
	$(patsubst %.c,$(BUILD)/%.o,$(wildcard tools/ports/$(PORT)/*.c))

PLATFORM := $(UPSTREAM_HEADERS) -DNDEBUG -ffunction-sections -fdata-sections

$(LIBRARY_OBJECTS) $(PORT_OBJECTS): $(UPSTREAM)/configured tools/ports/$(PORT)/port.mk

$(BUILD)/upstream/%.o: $(UPSTREAM)/%.c
	$(call step,cc,$@) $(CC) $(CFLAGS) $(EXACT) $(PLATFORM) $(UPSTREAM_FLAGS) -w -c $< -o $@

$(BUILD)/upstream/jansson/%.o: PLATFORM += -DHAVE_CONFIG_H

.PHONY: port
include tools/ports/$(PORT)/port.mk

endif
