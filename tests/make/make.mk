# The checks of the build itself, as part of the Makefile.

.PHONY: test-make

NEEDS_test-make := build clang node

# The tests run make for themselves, so it must not look for this one's jobs.
test-make: $(BUILD)/terraind
	env -u MAKEFLAGS -u MAKELEVEL -u BUILD TERRAIND=$(abspath $<) \
		node --test --test-reporter=spec tests/make/*.test.mjs
