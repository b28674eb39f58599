# The WebAssembly module. It imports nothing, so it runs wherever there is SIMD128 and exception
# handling, which carries libpng's longjmp. With -mbulk-memory, clang 14 crashes.
PLATFORM += -msimd128 -mnontrapping-fptoint -msign-ext -mllvm -wasm-enable-sjlj -Itools/ports/wasm \
	-fvisibility=hidden -Wno-string-conversion

# These two save 11 kB: structs are passed as their members, and not copied through memory, and loops
# keep one counter. No struct goes by value to the C library or through terraind.h.
PLATFORM += -Xclang -target-abi -Xclang experimental-mv -mllvm -disable-lsr

# These passes make code longer, and no faster once an engine has compiled it again.
PLATFORM += $(patsubst %,-mllvm %,-enable-pre=false -enable-load-pre=false -disable-lftr \
	-indvars-widen-indvars=false -replexitval=never)
UPSTREAM_FLAGS := -Oz -DDYNAMIC_CRC_TABLE -DBUILDFIXED -DZ_TESTN=1 -DZ_TESTW=0

# Only the kernels and the loops around them are compiled for speed. Flags change no value.
HOT := %.baseline.o $(addprefix $(BUILD)/core/,vector/% meshing/s% meshing/t% base/blocks.o \
	queries/points.o library/queries.o products/formats/deflate.o products/formats/huffman.o)
$(filter-out $(BUILD)/core/noise/%.baseline.o,$(filter $(HOT),$(LIBRARY_OBJECTS))): PLATFORM += -Os
$(filter-out $(HOT),$(LIBRARY_OBJECTS)): PLATFORM += -Oz
$(BUILD)/tools/%.o: PLATFORM += -Oz

# The stack comes first and grows down, so an overflow traps and overwrites nothing. Without -O0,
# clang would run wasm-opt itself, which then refuses exception handling.
PORT_LDFLAGS := -O0 -Wl,--stack-first,-z,stack-size=1048576,--strip-all,--compress-relocations

# The lowest addresses are the stack's far end, which lets constants be folded into loads and stores.
# Inlining would make the module compress worse.
port_finish = wasm-opt $(1) -o $(1) -Oz --converge --low-memory-unused --zero-filled-memory \
	--always-inline-max-function-size 0 --one-caller-inline-max-function-size 0 \
	$(addprefix --enable-,simd exception-handling sign-ext nontrapping-float-to-int)

port: $(BUILD)/terraind.wasm
	@:

$(BUILD)/terraind.wasm: $(LIBRARY_OBJECTS) $(PORT_OBJECTS)
	$(call step,link,$@) $(CC) $^ $(PORT_LDFLAGS) -mexec-model=reactor \
		-Wl,--export-dynamic,--export=malloc,--export=free -o $@ && $(call port_finish,$@)
