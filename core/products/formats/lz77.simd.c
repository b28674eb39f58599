#include "core/products/formats/lz77.h"

#include "core/base/numbers.h"
#include "core/vector/vector.h"

#define RUN_PROBE 16  /* A shorter run saves next to nothing over a bit for each byte. */
#define NARROW_ROW 64 /* In bytes. */

/* A word is what a match covers: two grey pixels, or one in colour. Words are looked up a batch at
 * a time, and become tokens a group at a time. */
enum { GREY_PIXEL = 2, GREY_WORD = 4, COLOR_WORD = 3, GROUP = 32, BATCH = 8 * GROUP };
enum { HASH_BITS = 12 };

typedef struct {
    filtered_rows rows;
    uint16_t *next;
    size_t word_size;    /* 0 to look for no matches. */
    uint32_t *last_seen; /* A position for each hash. */
} parser;

/* For each word of a batch, where its hash was last seen, and the bits that differ there. */
typedef struct {
    uint32_t positions[BATCH], differences[BATCH];
} candidates;

INLINE uint32_t load32(const uint8_t *from)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE uint64_t load64(const uint8_t *from)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Writes a vector of tokens, however few are wanted. */
INLINE void widen(uint16_t *to, const uint8_t *bytes)
{
    vstore_byte((uint8_t *)to, (vbyte)vload_widened(bytes));
}

INLINE void add_literals(parser *p, size_t from, size_t to)
{
    uint16_t *next = p->next;
    const uint8_t *bytes = p->rows.bytes + from;
    for (size_t i = 0; i < to - from; i += 2 * LANES)
        widen(next + i, bytes + i);
    p->next += to - from;
}

/* The lowest bits of the low byte, so that like slopes never collide. The high byte is mostly 0,
 * and 1 or 255 after a carry, which flips the top bit. */
INLINE vushort hash_pixels(const uint8_t *bytes)
{
    vushort pixels = (vushort)vload_byte(bytes);
    return (pixels >> 8 ^ pixels << (HASH_BITS / 2 - 1)) & ((1 << HASH_BITS / 2) - 1);
}

static void look_up_grey(const parser *p, size_t at, size_t count, candidates *found)
{
    const uint8_t *bytes = p->rows.bytes;
    uint32_t *last_seen = p->last_seen;

    uint16_t hashes[2 * BATCH]; /* Of the word that starts on each pixel. */
    for (size_t k = 0; k < count; k += LANES) {
        const uint8_t *words = bytes + at + k * GREY_WORD;
        vushort both = hash_pixels(words) << HASH_BITS / 2 | hash_pixels(words + GREY_PIXEL);
        memcpy(hashes + 2 * k, &both, sizeof both);
    }

    /* Remembering the word that starts on the second pixel too halves the distances. */
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++, at += GREY_WORD) {
        size_t first = hashes[2 * k], second = hashes[2 * k + 1];
        uint32_t position = last_seen[first];
        last_seen[first] = (uint32_t)at;
        last_seen[second] = (uint32_t)at + GREY_PIXEL;
        found->positions[k] = position;
        found->differences[k] = load32(bytes + position) ^ load32(bytes + at);
    }
}

static void look_up_color(const parser *p, size_t at, size_t count, candidates *found)
{
    const uint8_t *bytes = p->rows.bytes;
    uint32_t *last_seen = p->last_seen;
    for (size_t k = 0; k < count; k++, at += COLOR_WORD) {
        uint32_t word = load32(bytes + at) << 8;
        uint32_t *seen = &last_seen[(word >> 8) * 0x9e3779b1u >> (32 - HASH_BITS)],
                 position = *seen;
        *seen = (uint32_t)at;
        found->positions[k] = position;
        found->differences[k] = load32(bytes + position) << 8 ^ word;
    }
}

/* Copies a whole group, however few of its tokens are wanted: that needs no branch. */
INLINE void copy_group(uint16_t *to, const uint16_t *from)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP; i += 2 * LANES)
        vstore_byte((uint8_t *)(to + i), vload_byte((const uint8_t *)(from + i)));
}

static void add_batch(parser *p, size_t at, size_t count)
{
    size_t word_size = p->word_size;
    candidates found;
    (word_size == GREY_WORD ? look_up_grey : look_up_color)(p, at, count, &found);

    /* Every word gets the token of a match, and a bit that is set if that is wrong. */
    typedef VECTOR_OF(uint16_t, LANES) vtokens;
    uint16_t matches[BATCH + GROUP];
    uint32_t misses[BATCH / GROUP] = {0};
    vuint before = (uint32_t)at - 1 + vlanes() * (uint32_t)word_size;
    for (size_t k = 0; k < count; k += LANES, before += LANES * (uint32_t)word_size) {
        vuint back = before - vload_uint(found.positions + k);
        vint missed = (vload_uint(found.differences + k) | back / LZ77_WINDOW) != 0;
        misses[k / GROUP] |= vbits(missed) << k % GROUP;
        vtokens tokens = __builtin_convertvector(back + TOKEN_MATCH, vtokens);
        memcpy(matches + k, &tokens, sizeof tokens);
    }

    /* Where it is wrong, the word's literals take its place. */
    const uint8_t *bytes = p->rows.bytes + at;
    uint16_t *next = p->next;
    for (size_t start = 0; start < count; start += GROUP) {
        size_t done = start, size = MIN(GROUP, count - start);
        uint32_t left = misses[start / GROUP] & UINT32_MAX >> (GROUP - size);
        for (; left; left &= left - 1) {
            size_t k = start + (size_t)__builtin_ctz(left);
            copy_group(next, matches + done);
            next += k - done;
            widen(next, bytes + k * word_size);
            next += word_size;
            done = k + 1;
        }
        copy_group(next, matches + done);
        next += start + size - done;
    }
    p->next = next;
}

/* What lies between two runs. Words start on pixels, so each row is taken apart. */
static void add_between_runs(parser *p, size_t from, size_t to)
{
    size_t row_size = p->rows.row_size, word_size = p->word_size;
    for (size_t row = from - from % row_size; word_size && row < to; row += row_size) {
        size_t at = row + 1 + (from > row ? round_up(from - row - 1, p->rows.pixel_size) : 0);
        for (size_t end = MIN(row + row_size, to); at + word_size <= end; from = at) {
            size_t count = MIN(BATCH, (end - at) / word_size);
            add_literals(p, from, at);
            add_batch(p, at, count);
            at += count * word_size;
        }
    }
    add_literals(p, from, to);
}

/* Returns where it stopped, which may leave too few bytes for a run. */
static size_t add_run(parser *p, size_t from, size_t to)
{
    while (to - from >= LZ77_MIN_LENGTH) {
        size_t length = MIN(to - from, LZ77_MAX_LENGTH);
        *p->next++ = (uint16_t)(TOKEN_RUN + length - LZ77_MIN_LENGTH);
        from += length;
    }
    return from;
}

/* The first probe from `at` on whose bytes equal those `distance` before them, or the end. */
INLINE size_t find_run(filtered_rows rows, size_t at, size_t distance)
{
#pragma GCC unroll 4
    for (size_t left = (rows.size - at) / RUN_PROBE; left; left--, at += RUN_PROBE) {
        const uint8_t *here = rows.bytes + at, *before = here - distance;
        if (!((load64(here) ^ load64(before)) | (load64(here + 8) ^ load64(before + 8))))
            return at;
    }
    return rows.size;
}

/* Where the bytes from `at` on first differ from those `distance` before them. */
INLINE size_t run_end(filtered_rows rows, size_t at, size_t distance)
{
    for (; at < rows.size; at += 8) {
        uint64_t difference = load64(rows.bytes + at) ^ load64(rows.bytes + at - distance);
        if (difference)
            return MIN(at + (size_t)__builtin_ctzll(difference) / 8, rows.size);
    }
    return rows.size;
}

/* What a run repeats: a byte, which is mostly 0, or where matches pay, a pixel. In a narrow image
 * filter bytes would cut either short, so there it is a row. */
static size_t run_distance(filtered_rows rows, bool with_matches)
{
    return rows.row_size < NARROW_ROW ? rows.row_size : with_matches ? rows.pixel_size : 1;
}

token_list KERNEL(lz77_parse)(filtered_rows rows, bool with_matches, uint16_t *room)
{
    size_t distance = run_distance(rows, with_matches), done = 0;

    /* A row of one grey pixel holds no word. But with its filter byte it is as long as a colour. */
    if (rows.row_size == COLOR_WORD)
        rows = (filtered_rows){rows.bytes, rows.size, rows.size, COLOR_WORD};

    uint32_t last_seen[1 << HASH_BITS];
    parser p = {rows, room, .last_seen = last_seen};
    if (with_matches) {
        p.word_size = rows.pixel_size == GREY_PIXEL ? GREY_WORD : COLOR_WORD;
        memset(last_seen, 0, sizeof last_seen);
    }

    for (size_t at = distance; (at = find_run(rows, at, distance)) < rows.size;) {
        size_t start = at, end = run_end(rows, at + RUN_PROBE, distance);
        while (start > MAX(done, distance) &&
               rows.bytes[start - 1] == rows.bytes[start - 1 - distance])
            start--;
        add_between_runs(&p, done, start);
        done = add_run(&p, start, end);
        at = end;
    }
    add_between_runs(&p, done, rows.size);
    return (token_list){room, (size_t)(p.next - room), (int)distance, (int)p.word_size,
                        with_matches ? (int)MIN(rows.size, LZ77_WINDOW) : 0};
}
