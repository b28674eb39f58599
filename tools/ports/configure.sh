#!/bin/sh
# Writes the headers that the `configure` scripts of jansson and libpng would, for any port.
# Usage: configure.sh FOLDER
set -eu
cd "$1"

# A port's numbers ignore the locale, so jansson need not ask for its decimal point.
sed 's/@json_inline@/inline/; s/@json_have_localeconv@/0/; s/@json_have_[a-z_]*@/1/' \
    jansson/src/jansson_config.h.in >jansson/src/jansson_config.h
printf '#define %s 1\n' HAVE_STDINT_H HAVE_ATOMIC_BUILTINS USE_WINDOWS_CRYPTOAPI \
    >jansson/src/jansson_private_config.h

# On Windows it would print with msvcrt.dll, which follows the host's locale and not C's rules.
sed -Ei '/^#define v?snprintf /d' jansson/src/jansson_private.h

# Only what core/recipe/png_read.c uses: reading rows from memory, widened to 16 bits.
unused='WRITE|SAVE_INT|STDIO|CONSOLE|SIMPLIFIED|PROGRESSIVE|CONVERT_tIME|TIME_RFC|COLORSPACE|GAMMA'
unused="$unused|ALPHA_MODE|BACKGROUND|RGB_TO_GRAY|QUANTIZE|INFO_IMAGE"
unused="$unused|READ_(INVERT|BGR|FILLER|PACK|SHIFT|STRIP|SCALE|GRAY_TO|SWAP_ALPHA|USER_TRANS)"
unused="$unused|bKGD|cHRM|eXIf|gAMA|hIST|iCCP|iTXt|oFFs|pCAL|pHYs|sCAL|sPLT|sRGB|tEXt|tIME|zTXt"
unused="$unused|sBIT|WARNINGS|USER_MEM|USER_CHUNKS|MNG|IO_STATE|INVALID_INDEX|PALETTE_MAX|ALIGNED"
grep -Ev "^#define PNG_(\w*($unused)\w*|TEXT|READ_\w*TEXT)_SUPPORTED" \
    libpng1.6/scripts/pnglibconf.h.prebuilt >libpng1.6/pnglibconf.h
