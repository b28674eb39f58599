#include "server/commands/drawing.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/products/formats/raster.h"

#define PAPER 0xffffff
#define INK 0x202020
#define BAND_ROWS 64

/* A glyph is five octal digits, each a row of three dots. */
static const char letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ:-_.";
static const uint16_t glyphs[] = {075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122,
                                  075757, 075717, 025755, 065656, 034443, 065556, 074647, 074644,
                                  034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
                                  025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552,
                                  055775, 055255, 055222, 071247, 002020, 000700, 000007, 000002};

static void fill_box(const drawing *d, rect frame, rect box, uint32_t color)
{
    box = rect_common(box, frame);
    for (int64_t z = box.z; z < box.z + box.height; z++)
        for (int64_t x = box.x; x < box.x + box.width; x++)
            d->pixels[rect_index(d->area, x, z)] = color;
}

status drawing_create(drawing *out, int width, int height)
{
    out->area = (rect){.width = width, .height = height};
    if (!(out->pixels = calloc(rect_size(out->area) + MAX_LANES, sizeof *out->pixels)))
        return STATUS_NO_MEMORY;
    fill_box(out, out->area, out->area, PAPER);
    return STATUS_OK;
}

void drawing_paste(const drawing *d, rect frame, rect from, const uint32_t *pixels)
{
    rect box = rect_common(from, frame);
    for (int64_t z = box.z; z < box.z + box.height; z++)
        memcpy(d->pixels + rect_index(d->area, box.x, z),
               pixels + (z - from.z) * from.width + (box.x - from.x),
               (size_t)box.width * sizeof *pixels);
}

/* Pixels along a dot's side. */
static int dot_of(rect frame)
{
    return MAX(2, frame.width / 340);
}

/* Of text with a dot of space all round it. */
static rect text_box(const char *text, int64_t x, int64_t z, int dot)
{
    return (rect){0, x, z, (4 * (int)strlen(text) + 1) * dot, 7 * dot};
}

static void draw_text(const drawing *d, rect frame, const char *text, int64_t x, int64_t z)
{
    int dot = dot_of(frame);
    fill_box(d, frame, text_box(text, x, z, dot), PAPER);
    for (; *text; text++, x += 4 * dot) {
        const char *letter = strchr(letters, toupper((unsigned char)*text));
        for (int k = 0; letter && k < 15; k++)
            if (glyphs[letter - letters] >> (14 - k) & 1)
                fill_box(d, frame,
                         (rect){0, x + (1 + k % 3) * dot, z + (1 + k / 3) * dot, dot, dot}, INK);
    }
}

void drawing_title(const drawing *d, rect frame, const char *text)
{
    draw_text(d, frame, text, frame.x, frame.z);
}

/* 1, 2 or 5 times a power of ten. */
static double round_down(double length)
{
    double power = pow(10, floor(log10(length)));
    return power * (length >= 5 * power ? 5 : length >= 2 * power ? 2 : 1);
}

void drawing_scale_bar(const drawing *d, rect frame, double pixel_m)
{
    double length_m = round_down(pixel_m * frame.width / 4);
    char text[32];
    snprintf(text, sizeof text, "%.10g %s", length_m < 1000 ? length_m : length_m / 1000,
             length_m < 1000 ? "m" : "km");

    int dot = dot_of(frame), length = (int)(length_m / pixel_m + 0.5);
    int64_t z = frame.z + frame.height - 7 * dot;
    fill_box(d, frame, (rect){0, frame.x, z, length + 3 * dot, 7 * dot}, PAPER);
    fill_box(d, frame, (rect){0, frame.x + 2 * dot, z + 3 * dot, length, dot}, INK);
    draw_text(d, frame, text, frame.x + length + 3 * dot, z);
}

status drawing_write_png(const drawing *d, work *w, buffer *out)
{
    raster_writer png =
        raster_begin(RASTER_COLOR_PNG, d->area.width, d->area.height, (interval){0});
    for (int z = 0; z < d->area.height; z += BAND_ROWS) {
        surface band = {{0, 0, z, d->area.width, MIN(BAND_ROWS, d->area.height - z)},
                        .color = d->pixels + rect_index(d->area, 0, z)};
        work_reset(w);
        TRY(raster_write_band(&png, w, &band, out));
    }
    return STATUS_OK;
}
