/* core/products/formats/decimal.h: numbers as text, for long lists, where printf would be most of
 * the cost.
 *
 * Each put_ function writes at `to` and returns the new end. */
#pragma once
#include <string.h>

#include "core/base/buffer.h"
#include "core/base/numbers.h"
#include "core/base/vec3.h"

#define DECIMAL_MAX_SIZE 24

#define PUT_LITERAL(to, text) ((char *)memcpy(to, text, sizeof(text) - 1) + sizeof(text) - 1)

static inline char *put_text(char *to, const char *text)
{
    while (*text)
        *to++ = *text++;
    return to;
}

static inline char *put_digits(char *to, uint64_t value, int count)
{
    for (int i = count - 1; i >= 0; i--, value /= 10)
        to[i] = (char)('0' + value % 10);
    return to + count;
}

static inline char *put_whole(char *to, uint64_t value)
{
    if (value < 1000) {
        /* Most numbers are short, and how short is hard to predict, so this does not branch. */
        int count = 1 + (value > 9) + (value > 99);
        uint32_t digits = (uint32_t)(value / 100 | value / 10 % 10 << 8 | value % 10 << 16);
        digits = (digits | 0x303030) >> 8 * (3 - count);
        memcpy(to, &digits, sizeof digits);
        return to + count;
    }
    return put_digits(put_whole(to, value / 1000), value % 1000, 3);
}

static inline char *put_integer(char *to, int64_t value)
{
    *to = '-';
    return put_whole(to + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* With `places` digits after the point; `scale` is 10 to that power. */
static inline char *put_fixed(char *to, double value, int places, uint64_t scale)
{
    uint64_t units = (uint64_t)(int64_t)(fabs(value) * (double)scale + 0.5);
    *to = '-';
    to = put_whole(to + (value < 0 && units), units / scale);
    *to = '.';
    return put_digits(to + 1, units % scale, places);
}

static inline char *put_thousandths(char *to, double value)
{
    return put_fixed(to, value, 3, 1000);
}

/* "x,y,z" to the millimetre. */
static inline char *put_position(char *to, double x, double y, double z)
{
    to = PUT_LITERAL(put_thousandths(to, x), ",");
    to = PUT_LITERAL(put_thousandths(to, y), ",");
    return put_thousandths(to, z);
}

/* For short lists. These append the text `before`, and then a number or [x,y,z] to three places. */
void decimal_write(buffer *out, const char *before, double value);
void decimal_write_position(buffer *out, const char *before, vec3 position);
