/* config/images/tiff.c: what the samples of a TIFF mean: numbers, as in a file of elevations, or
 * the colours of a picture. */
#include <stdlib.h>

#include "config/images/geotiff.h"
#include "config/images/tiff.h"
#include "config/images/tiff_blocks.h"

typedef struct {
    image_scan *scan;
    tiff_layout layout;
    geotiff geo;
    int colours;     /* The bands that are not alpha: 1, 2, or 3 for any more. */
    int alpha_band;  /* 0 for none. */
    int height_band; /* Of numbers. */
    uint16_t *palette[3];
    uint16_t *row;
} reading;

static pixel_run run_at(const reading *r, uint32_t i, uint32_t j, int count)
{
    int64_t width = r->layout.width, height = r->layout.height;
    int64_t column = r->geo.reversed[0] ? width - 1 - i : i;
    int64_t row = r->geo.reversed[1] ? height - 1 - j : j;
    return (pixel_run){row * width + column, r->geo.reversed[0] ? -1 : 1, count};
}

/* GDAL reads a block that the file leaves out as no data, or as 0 if there is no such value. */
static double stored(const reading *r, double sample)
{
    return !isnan(sample) ? sample : isnan(r->geo.no_data) ? 0 : r->geo.no_data;
}

static void take_numbers(void *context, uint32_t i, uint32_t j, int count, const double *pixel)
{
    reading *r = context;
    pixel_run run = run_at(r, i, j, count);
    for (int n = 0; n < count; n++, pixel += TIFF_MAX_BANDS) {
        double value = pixel[r->height_band];
        bool is_clear =
            r->alpha_band && r->height_band != r->alpha_band && pixel[r->alpha_band] == 0;
        scan_number(r->scan, run_index(run, n), value * r->geo.scale + r->geo.offset,
                    is_clear || value == r->geo.no_data);
        r->scan->coloured_count +=
            r->colours > 1 &&
            fabs(pixel[0] - pixel[1]) + fabs(pixel[0] - pixel[r->colours - 1]) > 0;
    }
}

static uint16_t stretched(const reading *r, double sample)
{
    double white = (1 << r->layout.bits) - 1;
    return (uint16_t)(fmax(0, fmin(sample, white)) * WHITE / white + 0.5);
}

static void take_colours(void *context, uint32_t i, uint32_t j, int count, const double *pixel)
{
    reading *r = context;
    int channels = r->scan->header.channels, colours = channels < 3 ? 1 : 3;
    uint16_t *to = r->row;

    for (int n = 0; n < count; n++, pixel += TIFF_MAX_BANDS, to += channels) {
        bool is_no_data = true;
        for (int c = 0; c < colours; c++) {
            double sample = stored(r, pixel[MIN(c, r->colours - 1)]);
            is_no_data &= sample == r->geo.no_data;
            to[c] = stretched(r, sample);
            if (r->palette[c])
                to[c] = r->palette[c][to[c] >> (16 - r->layout.bits)];
            else if (r->layout.photometric == PHOTOMETRIC_MINISWHITE)
                to[c] = WHITE - to[c];
        }
        if (channels > colours)
            to[colours] = is_no_data      ? 0
                          : r->alpha_band ? stretched(r, stored(r, pixel[r->alpha_band]))
                                          : WHITE;
    }
    scan_colours(r->scan, run_at(r, i, j, count), r->row);
}

static void take_mask(void *context, uint32_t i, uint32_t j, int count, const double *pixel)
{
    reading *r = context;
    pixel_run run = run_at(r, i, j, count);
    for (int n = 0; n < count; n++, pixel += TIFF_MAX_BANDS)
        if (!(*pixel > 0))
            scan_void(r->scan, run_index(run, n));
}

/* GDAL may mark voids with a mask, in the directory after the image. */
static status read_mask(tiff_file *f, reading *r)
{
    uint32_t type = 0;
    if (!TIFFReadDirectory(f->tiff) || !TIFFGetField(f->tiff, TIFFTAG_SUBFILETYPE, &type) ||
        type != FILETYPE_MASK)
        return STATUS_OK;
    tiff_layout mask;
    TRY(tiff_read_layout(f, &mask));
    if (mask.width != r->layout.width || mask.height != r->layout.height)
        return STATUS_OK;
    r->scan->header.marks_no_data = true;
    return tiff_each_row(f, &mask, take_mask, r);
}

static void find_bands(TIFF *tiff, reading *r)
{
    uint16_t extra_count = 0, *extras = NULL;
    int bands = r->layout.bands, channel = r->scan->options.channel;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    if (extra_count && extras[extra_count - 1] != EXTRASAMPLE_UNSPECIFIED &&
        bands <= TIFF_MAX_BANDS)
        r->alpha_band = bands - 1;

    r->colours = MIN(3, r->alpha_band ? r->alpha_band : bands);
    r->height_band = channel == CHANNEL_ALPHA ? r->alpha_band
                                              : MIN(MAX(channel - CHANNEL_RED, 0), r->colours - 1);
    if (r->layout.photometric == PHOTOMETRIC_PALETTE)
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &r->palette[0], &r->palette[1], &r->palette[2]);
}

/* Unsigned samples of up to 16 bits may be either. A terrain tool means them as greys, and a GIS,
 * which gives them a place or a unit, as heights. */
static bool holds_numbers(const reading *r)
{
    int encoding = r->scan->options.encoding;
    if (r->layout.format != SAMPLEFORMAT_UINT || r->layout.bits > 16)
        return true;
    if (r->colours > 1 || r->palette[0])
        return encoding == ENCODING_METRES;
    return encoding == ENCODING_NOT_GIVEN ? r->geo.is_measured : encoding != ENCODING_RANGE;
}

static status decode(tiff_file *f, reading *r)
{
    const tiff_layout *l = &r->layout;
    TRY(tiff_read_layout(f, &r->layout));
    find_bands(f->tiff, r);
    r->geo = geotiff_read(f->tiff, r->height_band);
    if (l->format == SAMPLEFORMAT_IEEEFP && l->bits == 32 && fabs(r->geo.no_data) < 1e38)
        r->geo.no_data = (float)r->geo.no_data; /* As the samples were rounded. */

    bool has_no_data = !isnan(r->geo.no_data), of_numbers = holds_numbers(r);
    image_header header = {"TIFF",
                           l->width,
                           l->height,
                           (r->colours > 1 || r->palette[0] ? 3 : 1) +
                               (r->alpha_band || has_no_data),
                           .white = of_numbers ? 0 : (1u << l->bits) - 1,
                           .of_numbers = of_numbers,
                           .marks_no_data = has_no_data || r->geo.is_measured,
                           .pixel_size_m = {r->geo.pixel_size_m[0], r->geo.pixel_size_m[1]}};
    if (r->scan->options.channel == CHANNEL_ALPHA && !r->alpha_band)
        header.channels = 1; /* No data is no alpha to read heights from. */
    TRY(scan_begin(r->scan, &header));
    if (!(r->row = calloc(l->width, 4 * sizeof *r->row)))
        return STATUS_NO_MEMORY;
    TRY(tiff_each_row(f, l, of_numbers ? take_numbers : take_colours, r));
    return read_mask(f, r);
}

status tiff_decode(const image_file *file, image_scan *scan)
{
    tiff_file f;
    reading r = {scan};
    status st = tiff_open(&f, file, scan->problem);
    if (st == STATUS_OK)
        st = decode(&f, &r);
    tiff_close(&f);
    free(r.row);
    return st;
}
