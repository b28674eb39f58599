/* core/products/formats/checksums.h: PNG's two checksums. They equal zlib's, in less time. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "core/base/isa.h"

DECLARE_KERNEL(uint32_t, checksum_crc32, const uint8_t *bytes, size_t size);

/* Continues `adler`, which starts at 1. */
DECLARE_KERNEL(uint32_t, checksum_adler32, uint32_t adler, const uint8_t *bytes, size_t size);
