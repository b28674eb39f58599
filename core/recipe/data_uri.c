#include "core/recipe/data_uri.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

status data_uri_decode(const char *uri, buffer *out, problem *p)
{
    const char *comma = strchr(uri, ',');
    if (!comma || comma - uri < 12 || strncmp(comma - 7, ";base64", 7) != 0)
        return refuse(p, STATUS_INVALID,
                      "a data: URI must be base64, and start as data:image/png;base64, does");

    uint8_t values[256] = {0}; /* One more than each digit's. */
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)digits[i]] = i + 1;
    if (!buffer_reserve(out, strlen(comma) / 4 * 3 + 3))
        return STATUS_NO_MEMORY;

    uint32_t bits = 0, held = 0;
    for (const char *c = comma + 1; *c; c++) {
        if (!values[(uint8_t)*c] && strchr("= \r\n", *c))
            continue;
        if (!values[(uint8_t)*c])
            return refuse(p, STATUS_INVALID, "character %td of the data: URI is not base64",
                          c - uri + 1);
        bits = bits << 6 | (values[(uint8_t)*c] - 1u);
        if ((held += 6) >= 8)
            out->bytes[out->size++] = (uint8_t)(bits >> (held -= 8));
    }
    return STATUS_OK;
}

void data_uri_encode_png(const uint8_t *bytes, size_t size, buffer *out)
{
    buffer_text(out, "data:image/png;base64,");
    char *to = buffer_extend(out, (size + 2) / 3 * 4);
    for (size_t i = 0; to && i < size; i += 3) {
        uint32_t bits = (uint32_t)(bytes[i] << 16 | (i + 1 < size ? bytes[i + 1] << 8 : 0) |
                                   (i + 2 < size ? bytes[i + 2] : 0));
        for (size_t k = 0; k < 4; k++)
            *to++ = k <= size - i ? digits[bits >> (18 - 6 * k) & 63] : '=';
    }
}
