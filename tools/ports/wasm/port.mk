# The WebAssembly module. It imports nothing, so it runs wherever there is SIMD128 and exception
# handling, which carries libpng's longjmp. With -mbulk-memory, clang 14 crashes.
PLATFORM += -msimd128 -mnontrapping-fptoint -msign-ext -mllvm -wasm-enable-sjlj -Itools/ports/wasm \
	-fvisibility=hidden
UPSTREAM_FLAGS := -Os

# The stack comes first and grows down, so an overflow traps and overwrites nothing.
PORT_LDFLAGS := -Wl,--stack-first,-z,stack-size=1048576,--strip-all

port: $(BUILD)/terraind.wasm
	@:

$(BUILD)/terraind.wasm: $(LIBRARY_OBJECTS) $(PORT_OBJECTS)
	$(call step,link,$@) $(CC) $^ $(PORT_LDFLAGS) -mexec-model=reactor \
		-Wl,--export-dynamic,--export=malloc,--export=free -o $@
