/* core/products/formats/lz77.h: the repeats in a PNG's filtered rows.
 *
 * A general search spends its time on branches that cannot be predicted. This one looks for just
 * two kinds of repeat: long runs, which flat ground leaves, and matches of one fixed length, which
 * smooth slopes leave. Each becomes a single token, so that one look-up gives its code. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/isa.h"

#define LZ77_MIN_LENGTH 3
#define LZ77_MAX_LENGTH 258
#define LZ77_WINDOW 4096

/* Tokens below 256 are literal bytes. */
enum {
    TOKEN_RUN = 256,                         /* Plus its length, less LZ77_MIN_LENGTH. */
    TOKEN_MATCH = TOKEN_RUN + 256,           /* Plus its distance, less 1. */
    TOKEN_KINDS = TOKEN_MATCH + LZ77_WINDOW, /* How many there are. */
};

/* Each row is a filter byte and whole pixels. Reading runs over the end, as scratch allows. */
typedef struct {
    const uint8_t *bytes;
    size_t size, row_size, pixel_size;
} filtered_rows;

typedef struct {
    uint16_t *tokens;
    size_t count;
    int run_distance;
    int match_length, max_match_distance; /* 0 if matches were not looked for. */
} token_list;

/* `room` is scratch for as many tokens as there are bytes. Every instruction set gives the same. */
DECLARE_KERNEL(token_list, lz77_parse, filtered_rows rows, bool with_matches, uint16_t *room);
