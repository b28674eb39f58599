#include "config/images/raw.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "config/images/earth.h"

typedef enum { RAW_NONE, RAW_HGT, RAW_R16, RAW_F32 } raw_kind;

static raw_kind kind_of(const char *name)
{
    static const struct {
        const char *extension;
        raw_kind kind;
    } kinds[] = {{".hgt", RAW_HGT}, {".r16", RAW_R16}, {".raw", RAW_R16}, {".f32", RAW_F32}};

    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(kinds); i++)
        if (strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    return RAW_NONE;
}

bool is_raw_name(const char *name)
{
    return kind_of(name) != RAW_NONE;
}

/* The south edge of the tile that N46E007 names, wherever in the name that stands. Or NAN. */
static double hgt_latitude(const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (strchr("NnSs", *c) && isdigit(c[1]) && isdigit(c[2]) && c[3] && strchr("EeWw", c[3]))
            return (tolower(*c) == 'n' ? 1 : -1) * ((c[1] - '0') * 10 + (c[2] - '0'));
    return NAN;
}

static status measure(const image_file *file, raw_kind kind, image_scan *scan, image_header *h)
{
    uint64_t pixel_bytes = kind == RAW_F32 ? 4 : 2, pixels = file->size / pixel_bytes;
    h->width = scan->options.width ? (uint64_t)scan->options.width : (uint64_t)sqrt((double)pixels);
    if (kind == RAW_HGT && pixels == 1801 * 3601) /* Tiles beyond 50° may have half the columns. */
        h->width = 1801;
    else if (!scan->options.width && h->width * h->width != pixels)
        h->width = 0;

    h->height = h->width ? pixels / h->width : 0;
    if (h->height && h->width * h->height * pixel_bytes == file->size)
        return STATUS_OK;
    return refuse(scan->problem, STATUS_INVALID,
                  "its %zu bytes are not %s of %d-bit heights: it is cut short, or has another "
                  "depth, or needs %s \"width\"",
                  file->size, scan->options.width ? "whole rows" : "a square", (int)pixel_bytes * 8,
                  scan->options.width ? "another" : "a");
}

status raw_decode(const image_file *file, image_scan *scan)
{
    raw_kind kind = kind_of(file->name);
    image_header h = {"file", .channels = 1, .white = WHITE, .of_numbers = kind != RAW_R16};
    TRY(measure(file, kind, scan, &h));
    if (kind == RAW_HGT) { /* Its outer pixels lie on whole degrees. */
        h.pixel_size_m[0] = 1.0 / (double)MAX(h.width - 1, 1);
        h.pixel_size_m[1] = 1.0 / (double)MAX(h.height - 1, 1);
        earth_degrees_to_metres(h.pixel_size_m, hgt_latitude(file->name) + 0.5);
    }
    TRY(scan_begin(scan, &h));

    for (size_t i = 0; i < h.width * h.height; i++) {
        uint16_t word;
        float number;
        if (kind == RAW_F32) {
            memcpy(&number, file->bytes + 4 * i, sizeof number);
            scan_number(scan, i, number, false);
            continue;
        }
        memcpy(&word, file->bytes + 2 * i, sizeof word);
        if (kind == RAW_HGT)
            scan_number(scan, i, (int16_t)__builtin_bswap16(word), false);
        else
            scan_colours(scan, (pixel_run){(int64_t)i, 1, 1}, &word);
    }
    return STATUS_OK;
}
