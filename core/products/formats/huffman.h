/* core/products/formats/huffman.h: canonical Huffman codes of limited length, as deflate has. */
#pragma once
#include <stdint.h>

#define HUFFMAN_MAX_SYMBOLS 286
#define HUFFMAN_MAX_LENGTH 15

typedef struct {
    uint16_t bits;  /* The first to be written is the lowest. */
    uint8_t length; /* 0 for a symbol that has no code. */
} huffman_code;

/* Gives a code to each symbol whose count is not 0. Counts are under 2^23. Decoders refuse a code
 * with gaps, so if fewer than two symbols occur, the first ones make up the number. */
void huffman_build(huffman_code *codes, const uint32_t *counts, int symbols, int max_length);
