# The DLL for 64-bit Windows, and its import library. It needs only DLLs that Windows has.
#
# mingw-w64's own printf and strtod follow C, where Windows's do not; gcc checks formats against
# Windows's all the same, and warns of mingw-w64's isnan.
# gcc may spill AVX vectors to a stack that it has not aligned for them
# (its bug 54412), so the assembler turns each aligned move into an unaligned one.
PLATFORM += -D__USE_MINGW_ANSI_STDIO=1 -Wno-format -Wno-float-conversion -Wa,-muse-unaligned-vector-move \
	'-DTERRAIND_API=__declspec(dllexport)'
PORT_LDFLAGS := -static -s -Wl,--gc-sections
EXE := .exe

port: $(BUILD)/terraind.dll
	@:

$(BUILD)/terraind.dll: $(LIBRARY_OBJECTS) $(PORT_OBJECTS)
	$(call step,link,$@) $(CC) -shared $^ $(PORT_LDFLAGS) \
		-Wl,--no-insert-timestamp,--out-implib,$(BUILD)/terraind.lib -o $@
