# The WebAssembly module. It imports nothing, so it runs wherever there is SIMD128 and exception
# handling, which carries libpng's longjmp. With -mbulk-memory, clang 14 crashes.
PLATFORM += -msimd128 -mnontrapping-fptoint -msign-ext -mllvm -wasm-enable-sjlj -Itools/ports/wasm \
	-fvisibility=hidden -Wno-string-conversion
UPSTREAM_FLAGS := -Oz -DDYNAMIC_CRC_TABLE

# Only the kernels and the loops around them are compiled for speed. Flags change no value.
HOT := %.baseline.o $(addprefix $(BUILD)/core/,vector/% noise/% water/% meshing/% base/blocks.o \
	queries/points.o library/queries.o products/formats/deflate.o products/formats/huffman.o)
$(filter-out $(BUILD)/core/noise/%.baseline.o,$(filter $(HOT),$(LIBRARY_OBJECTS))): PLATFORM += -Os
$(filter-out $(HOT),$(LIBRARY_OBJECTS)): PLATFORM += -Oz

# The stack comes first and grows down, so an overflow traps and overwrites nothing. Without -O0,
# clang would run any wasm-opt that it finds, which refuses exception handling.
PORT_LDFLAGS := -O0 -Wl,--stack-first,-z,stack-size=1048576,--strip-all,--compress-relocations

port: $(BUILD)/terraind.wasm
	@:

$(BUILD)/terraind.wasm: $(LIBRARY_OBJECTS) $(PORT_OBJECTS)
	$(call step,link,$@) $(CC) $^ $(PORT_LDFLAGS) -mexec-model=reactor \
		-Wl,--export-dynamic,--export=malloc,--export=free -o $@
