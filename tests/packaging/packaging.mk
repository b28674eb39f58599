# The ways to install terraind, as part of the Makefile.

.PHONY: test-library test-packages test-roots

NEEDS_test-library := build node linking
NEEDS_test-packages := build deb node linking
NEEDS_test-roots := build deb node roots

# The tests run make for themselves, so it must not look for this one's jobs.
packaging_test = env -u MAKEFLAGS -u MAKELEVEL -u BUILD ROOTS=$(abspath $(ROOTS)) \
	TERRAIND=$(abspath $<) node --test --test-reporter=spec tests/packaging/$(1).test.mjs

test-library: $(BUILD)/terraind lib
	$(call packaging_test,library)

test-packages: $(BUILD)/terraind lib
	$(call packaging_test,packages)

# It needs root and takes minutes, so it is no part of `make test-all`.
ROOTS ?= $(BUILD)/roots

$(ROOTS)/debian.made: | packages
	@PATH="$$PATH:/usr/sbin" sh tests/packaging/bootstrap.sh $(basename $@)
	@touch $@

test-roots: $(BUILD)/terraind $(ROOTS)/debian.made deb
	$(call packaging_test,lifecycle)
	$(call packaging_test,roots)
