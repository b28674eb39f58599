/* config/sha256.h: the hash that a token is kept as (FIPS 180-4). */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define SHA256_BYTES 32

void sha256(const void *bytes, size_t size, uint8_t out[SHA256_BYTES]);
