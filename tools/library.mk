# libterraind for this machine, as part of the Makefile.

.PHONY: lib install-lib

LIBDIR ?= $(PREFIX)/lib
OBJCOPY ?= objcopy
VERSION := $(shell sed -n 's/^.define TERRAIND_VERSION "\(.*\)"/\1/p' core/terraind.h)

# The number changes only if a program that was linked with the last release would break.
SONAME := libterraind.so.0
SHARED := libterraind.so.$(VERSION)

lib: $(BUILD)/libterraind.so $(BUILD)/libterraind.a

# Given fast math, gcc and clang would link in code that makes the whole host flush to zero.
$(BUILD)/$(SHARED): $(LIBRARY_OBJECTS)
	$(call step,link,$@) $(filter-out -Ofast -ffast-math -funsafe-math-optimizations,$(LINK)) \
		-shared -Wl,-soname,$(SONAME) $^ -Wl,--as-needed $(LIBRARY_LIBS) -o $@

$(BUILD)/libterraind.so: $(BUILD)/$(SHARED)
	$(call step,link,$@) ln -sf $(SHARED) $(@D)/$(SONAME) && ln -sf $(SONAME) $@

# One object, in which every name but the public ones is local, and so cannot clash with a host's.
$(BUILD)/libterraind.a: $(LIBRARY_OBJECTS)
	$(call step,pack,$@) $(CC) -r -nostdlib $^ -o $(@:.a=.o) && \
		$(OBJCOPY) --wildcard --keep-global-symbol='terraind_*' $(@:.a=.o) && \
		rm -f $@ && $(AR) qcs $@ $(@:.a=.o)

install-lib: lib
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include" core/terraind.h
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/$(SHARED) $(BUILD)/libterraind.a
	cp -P $(BUILD)/$(SONAME) $(BUILD)/libterraind.so "$(DESTDIR)$(LIBDIR)"
	install -D -m 644 tools/terraind.pc.in "$(DESTDIR)$(LIBDIR)/pkgconfig/terraind.pc"
	sed -i 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
		"$(DESTDIR)$(LIBDIR)/pkgconfig/terraind.pc"
