#include "core/products/formats/deflate.h"

#include <string.h>

#include "core/base/numbers.h"
#include "core/products/formats/huffman.h"

enum { END_OF_BLOCK = 256, LITERAL_SYMBOLS = 286, DISTANCE_SYMBOLS = 24 /* Of LZ77_WINDOW. */ };
enum { MAX_HEADER_BYTES = 512, MAX_TOKEN_BYTES = 5 };
enum { CODE_SAMPLES = 4096, ESTIMATE_SAMPLES = 1024 }; /* Up to twice as many are taken. */

/* A length or a distance is a symbol for its range, and extra bits for its place in that. */
typedef struct {
    int symbol, extra_length;
    unsigned extra;
} ranged;

/* Ranges double in size after every 2^step_bits symbols. */
static ranged to_range(unsigned value, int step_bits)
{
    int extra_length = 31 - __builtin_clz(value >> step_bits | 1);
    return (ranged){(extra_length << step_bits) + (int)(value >> extra_length), extra_length,
                    value & ((1u << extra_length) - 1)};
}

static ranged length_range(int length)
{
    if (length == LZ77_MAX_LENGTH)
        return (ranged){LITERAL_SYMBOLS - 1};
    ranged r = to_range(length - LZ77_MIN_LENGTH, 2);
    r.symbol += END_OF_BLOCK + 1;
    return r;
}

static ranged distance_range(int distance)
{
    return to_range(distance - 1, 1);
}

/* Choosing the code */

typedef struct {
    uint32_t literals[LITERAL_SYMBOLS]; /* And lengths. */
    uint32_t distances[DISTANCE_SYMBOLS];
    size_t extra_bits;
    bool is_sampled;
} symbol_counts;

typedef struct {
    huffman_code literals[LITERAL_SYMBOLS], distances[DISTANCE_SYMBOLS];
} block_code;

static void count_repeats(symbol_counts *c, int length, ranged distance, uint32_t times)
{
    ranged r = length_range(length);
    c->literals[r.symbol] += times;
    c->distances[distance.symbol] += times;
    c->extra_bits += times * (r.extra_length + distance.extra_length);
}

/* Adds four counts at a time, in the four quarters of a word. Their sum fits in one. */
static uint32_t sum(const uint16_t *counts, int size)
{
    uint64_t total = 0, four;
    for (; size >= 4; size -= 4, counts += 4) {
        memcpy(&four, counts, sizeof four);
        total += four;
    }
    while (size--)
        total += *counts++;
    return (uint32_t)(total * 0x0001000100010001 >> 48);
}

/* A long list is sampled. The stride ends in the golden ratio's fraction, so that it cannot fall in
 * step with pixels or rows. */
static void count_symbols(symbol_counts *c, token_list list, size_t samples)
{
    enum { ONE = 1 << 16, GOLDEN = 40503 };
    uint64_t stride = list.count < samples ? ONE : list.count / samples * ONE + GOLDEN;
    uint16_t seen[TOKEN_KINDS] = {0};
    for (uint64_t at = 0; at < (uint64_t)list.count * ONE; at += stride)
        seen[list.tokens[at / ONE]]++;

    uint32_t step = (uint32_t)((stride + ONE / 2) / ONE);
    *c = (symbol_counts){.literals[END_OF_BLOCK] = 1, .is_sampled = step > 1};
    for (int byte = 0; byte < 256; byte++)
        c->literals[byte] = seen[byte] * step;
    for (int token = TOKEN_RUN; token < TOKEN_MATCH; token++)
        if (seen[token])
            count_repeats(c, token - TOKEN_RUN + LZ77_MIN_LENGTH, distance_range(list.run_distance),
                          seen[token] * step);
    for (int token = TOKEN_MATCH; token < TOKEN_MATCH + list.max_match_distance;) {
        ranged distance = distance_range(token - TOKEN_MATCH + 1);
        count_repeats(c, list.match_length, distance,
                      sum(seen + token, 1 << distance.extra_length) * step);
        token += 1 << distance.extra_length;
    }
}

static size_t coded_bits(const uint32_t *counts, int symbols)
{
    huffman_code codes[HUFFMAN_MAX_SYMBOLS];
    huffman_build(codes, counts, symbols, HUFFMAN_MAX_LENGTH);
    size_t bits = 0;
    for (int s = 0; s < symbols; s++)
        bits += counts[s] * codes[s].length;
    return bits;
}

size_t deflate_estimate(token_list list)
{
    symbol_counts c;
    count_symbols(&c, list, ESTIMATE_SAMPLES);
    uint64_t counted = 0, bits = coded_bits(c.literals, LITERAL_SYMBOLS) +
                                 coded_bits(c.distances, DISTANCE_SYMBOLS) + c.extra_bits;
    for (int s = 0; s < LITERAL_SYMBOLS; s++)
        counted += c.literals[s];
    return (size_t)(bits * list.count / counted);
}

static void choose_code(block_code *code, token_list list)
{
    symbol_counts c;
    count_symbols(&c, list, CODE_SAMPLES);

    /* A sample may have missed any symbol, so then each needs a code. */
    if (c.is_sampled) {
        for (int s = 0; s < LITERAL_SYMBOLS; s++)
            c.literals[s]++;
        for (int s = 0; list.match_length && s < DISTANCE_SYMBOLS; s++)
            c.distances[s]++;
        c.distances[distance_range(list.run_distance).symbol]++;
    }
    huffman_build(code->literals, c.literals, LITERAL_SYMBOLS, HUFFMAN_MAX_LENGTH);
    huffman_build(code->distances, c.distances, DISTANCE_SYMBOLS, HUFFMAN_MAX_LENGTH);
}

/* Writing bits */

/* Bits at the top of a word, the last highest, and their number in its lowest byte. Joining two
 * then takes a shift and an OR, with nothing to unpack. */
typedef uint64_t bit_string;

/* What fits between the 7 bits that may be waiting, and the 6 that a length takes. */
enum { MAX_STRING_BITS = 51 };

static inline bit_string string_of(uint64_t bits, int length)
{
    return bits << 1 << (63 - length) | (unsigned)length;
}

/* The lowest byte of the result is not its length. */
static inline uint64_t shift_in(uint64_t earlier, bit_string later)
{
    return earlier >> (later & 63) | later;
}

static inline bit_string join(bit_string earlier, bit_string later)
{
    return (shift_in(earlier, later) & ~(uint64_t)0xff) | (uint8_t)(earlier + later);
}

static bit_string string_of_code(huffman_code code)
{
    return string_of(code.bits, code.length);
}

static bit_string string_of_range(const huffman_code *codes, ranged r)
{
    return join(string_of_code(codes[r.symbol]), string_of(r.extra, r.extra_length));
}

typedef struct {
    uint8_t *next;
    uint64_t bits;  /* At the top. */
    unsigned count; /* Under 8, between calls. */
} bit_writer;

/* Takes bits at the top of a word, whatever its lowest 6 are. Writes 8 bytes. */
static inline void put_top(bit_writer *b, uint64_t bits, unsigned length)
{
    b->bits = b->bits >> length | bits;
    b->count += length;
    memcpy(b->next, &(uint64_t){b->bits >> (-b->count & 63)}, 8);
    b->next += b->count / 8;
    b->count %= 8;
}

static inline void put(bit_writer *b, bit_string s)
{
    put_top(b, s, (uint8_t)s);
}

/* The header is the lengths of the codes, which have repeats and a Huffman code of their own. */
static void put_header(bit_writer *b, const block_code *code, bool last)
{
    enum { REPEAT = 16, FEW_ZEROS, MANY_ZEROS, SYMBOLS, ALL = LITERAL_SYMBOLS + DISTANCE_SYMBOLS };
    static const uint8_t order[SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                           11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[ALL];
    for (int s = 0; s < ALL; s++)
        lengths[s] = s < LITERAL_SYMBOLS ? code->literals[s].length
                                         : code->distances[s - LITERAL_SYMBOLS].length;

    ranged items[ALL], *end = items;
    uint32_t counts[SYMBOLS] = {0};
    for (int s = 0, same; s < ALL; s += same) {
        int length = lengths[s], most = !length ? 138 : s && lengths[s - 1] == length ? 6 : 1;
        for (same = 1; same < most && s + same < ALL && lengths[s + same] == length;)
            same++;
        if (same < 3)
            same = 1;
        *end = same == 1   ? (ranged){length}
               : length    ? (ranged){REPEAT, 2, same - 3}
               : same < 11 ? (ranged){FEW_ZEROS, 3, same - 3}
                           : (ranged){MANY_ZEROS, 7, same - 11};
        counts[end++->symbol]++;
    }
    huffman_code codes[SYMBOLS];
    huffman_build(codes, counts, SYMBOLS, 7);

    put(b, string_of(last | 2 << 1, 3)); /* Type 2 brings its own code. */
    put(b,
        string_of((LITERAL_SYMBOLS - 257) | (DISTANCE_SYMBOLS - 1) << 5 | (SYMBOLS - 4) << 10, 14));
    for (int k = 0; k < SYMBOLS; k++)
        put(b, string_of(codes[order[k]].length, 3));
    for (const ranged *item = items; item < end; item++)
        put(b, string_of_range(codes, *item));
}

/* Fills a table with all the bits that stand for each token. */
static void spell_tokens(bit_string *strings, const block_code *code, token_list list)
{
    for (int byte = 0; byte < 256; byte++)
        strings[byte] = string_of_code(code->literals[byte]);

    bit_string distance = string_of_range(code->distances, distance_range(list.run_distance));
    for (int length = LZ77_MIN_LENGTH; length <= LZ77_MAX_LENGTH; length++)
        strings[TOKEN_RUN + length - LZ77_MIN_LENGTH] =
            join(string_of_range(code->literals, length_range(length)), distance);
    if (!list.match_length)
        return;

    /* Within a range only the extra bits differ, and they come last. */
    bit_string length = string_of_range(code->literals, length_range(list.match_length));
    for (int token = TOKEN_MATCH; token < TOKEN_MATCH + list.max_match_distance;) {
        ranged r = distance_range(token - TOKEN_MATCH + 1);
        bit_string s = join(length, string_of_range(code->distances, r));
        uint64_t one = (uint64_t)2 << (63 - r.extra_length);
        for (int end = token + (1 << r.extra_length); token < end; token++, s += one)
            strings[token] = s;
    }
}

/* Takes the tokens in groups, which should be small enough to fit in one string nearly always. */
static inline __attribute__((always_inline)) bit_writer
put_tokens(bit_writer b, const bit_string *strings, token_list list, int group)
{
    const uint16_t *t = list.tokens, *end = t + list.count;
    for (const uint16_t *groups_end = end - list.count % group; t < groups_end; t += group) {
        uint64_t bits = 0, lengths = 0;
#pragma GCC unroll 4
        for (int k = 0; k < group; k++) {
            bits = shift_in(bits, strings[t[k]]);
            lengths += strings[t[k]];
        }
        if (__builtin_expect((uint8_t)lengths <= MAX_STRING_BITS, true))
            put_top(&b, bits, (uint8_t)lengths);
        else
            for (int k = 0; k < group; k++)
                put(&b, strings[t[k]]);
    }
    for (; t < end; t++)
        put(&b, strings[*t]);
    return b;
}

status deflate_block(buffer *out, work *w, token_list list, bool last)
{
    size_t saved = scratch_save(w);
    bit_string *strings;
    SCRATCH(w, strings, TOKEN_KINDS);
    block_code code;
    choose_code(&code, list);
    spell_tokens(strings, &code, list);

    bit_writer b = {buffer_reserve(out, MAX_HEADER_BYTES + MAX_TOKEN_BYTES * list.count)};
    TRY(buffer_status(out));
    put_header(&b, &code, last);
    b = list.match_length ? put_tokens(b, strings, list, 3) : put_tokens(b, strings, list, 4);
    put(&b, string_of_code(code.literals[END_OF_BLOCK]));

    /* An empty stored block lets the next start on a byte. */
    if (!last)
        put(&b, string_of(0, 3));
    put(&b, string_of(0, -b.count % 8));
    if (!last)
        put(&b, string_of(0xffff0000, 32));
    out->size = (size_t)(b.next - out->bytes);
    scratch_restore(w, saved);
    return STATUS_OK;
}
