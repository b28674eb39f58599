# The library where it is not plain C on Linux, as part of the Makefile.

.PHONY: test-wasm test-windows test-csharp

NEEDS_test-wasm := build node $(NEEDS_wasm)
NEEDS_test-windows := build node wine $(NEEDS_windows)
NEEDS_test-csharp := build node mono

port_test = TERRAIND=$(abspath $<) node --test --test-reporter=spec tests/ports/$(1).test.mjs

test-wasm: $(BUILD)/terraind wasm
	+@$(call port,wasm) EMULATOR='node tests/exact/run_wasm.mjs' hashes
	$(call port_test,wasm)

# wine keeps its Windows in the build's folder, and offers to download nothing.
test-windows: export WINEPREFIX := $(abspath $(BUILD)/wine)
test-windows: export WINEDLLOVERRIDES := mscoree,mshtml,winemenubuilder.exe=
test-windows: export WINEDEBUG := -all
test-windows: $(BUILD)/terraind windows
	+@$(call port,windows) EMULATOR=wine hashes
	$(call port_test,windows)

test-csharp: $(BUILD)/terraind lib
	$(call port_test,csharp)
