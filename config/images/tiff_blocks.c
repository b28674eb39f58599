#include "config/images/tiff_blocks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Tiles overhang the image, and a file may claim any size for them. */
#define MAX_DECODED_BYTES ((double)(1 << 30))

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t size)
{
    tiff_file *f = handle;
    if (f->position >= f->file->size)
        return 0;
    size_t count = MIN((size_t)size, f->file->size - f->position);
    memcpy(to, f->file->bytes + f->position, count);
    f->position += count;
    return (tmsize_t)count;
}

static tmsize_t write_nothing(thandle_t handle, void *from, tmsize_t size)
{
    (void)handle, (void)from, (void)size;
    return -1;
}

static toff_t size_of(thandle_t handle)
{
    return ((tiff_file *)handle)->file->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int from)
{
    tiff_file *f = handle;
    return f->position = offset + (from == SEEK_CUR   ? f->position
                                   : from == SEEK_END ? size_of(f)
                                                      : 0);
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* These two return 1 to keep libtiff from printing. */
__attribute__((format(printf, 4, 0))) static int
note_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments)
{
    tiff_file *f = handle;
    (void)tiff, (void)module;
    if (!f->complaint[0])
        vsnprintf(f->complaint, sizeof f->complaint, format, arguments);
    return 1;
}

static int ignore_warning(TIFF *tiff, void *handle, const char *module, const char *format,
                          va_list arguments)
{
    (void)tiff, (void)handle, (void)module, (void)format, (void)arguments;
    return 1;
}

static status refuse_damaged(const tiff_file *f)
{
    return refuse(f->problem, STATUS_INVALID, "the TIFF cannot be read, and may be cut short: %s",
                  f->complaint[0] ? f->complaint : "it is damaged");
}

status tiff_open(tiff_file *f, const image_file *file, problem *p)
{
    *f = (tiff_file){.file = file, .problem = p};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return STATUS_NO_MEMORY;
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)MAX_DECODED_BYTES);
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, f);
    TIFFOpenOptionsSetWarningHandlerExtR(options, ignore_warning, NULL);
    f->tiff = TIFFClientOpenExt("TIFF", "rm", f, read_bytes, write_nothing, seek, close_nothing,
                                size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return f->tiff ? STATUS_OK : refuse_damaged(f);
}

void tiff_close(tiff_file *f)
{
    if (f->tiff)
        TIFFClose(f->tiff);
}

static bool has_plain_samples(const tiff_layout *l)
{
    bool whole_bytes = l->bits == 8 || l->bits == 16 || l->bits == 32 || l->bits == 64;
    switch (l->format) {
    case SAMPLEFORMAT_UINT:
        return whole_bytes || (l->bits >= 1 && l->bits < 16);
    case SAMPLEFORMAT_INT:
        return whole_bytes;
    default:
        return l->format == SAMPLEFORMAT_IEEEFP && whole_bytes && l->bits >= 32;
    }
}

status tiff_read_layout(tiff_file *f, tiff_layout *l)
{
    TIFF *tiff = f->tiff;
    uint16_t planes, compression;
    *l = (tiff_layout){.photometric = PHOTOMETRIC_MINISBLACK, .is_tiled = TIFFIsTiled(tiff)};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &l->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &l->height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &l->photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &l->bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &l->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &l->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    l->is_planar = planes == PLANARCONFIG_SEPARATE;

    if (l->is_tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &l->block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &l->block_height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &l->block_height);
        l->block_width = l->width;
        l->block_height = MIN(l->block_height, l->height);
    }
    if (l->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !l->is_planar) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        l->photometric = PHOTOMETRIC_RGB;
    }

    if (!l->block_width || !l->block_height || !l->bands)
        return refuse_damaged(f);
    if (!TIFFIsCODECConfigured(compression) || !has_plain_samples(l) ||
        l->photometric > PHOTOMETRIC_MASK)
        return refuse(
            f->problem, STATUS_INVALID,
            "the TIFF has a compression, type of sample or colour space that terraind "
            "does not read: convert it with `gdal_translate -b 1 -ot Float32 -co NBITS=32 "
            "FILE heights.tif`");
    return STATUS_OK;
}

/* Samples of under 16 bits are packed, the highest bit first. */
static double packed_sample(const uint8_t *row, size_t n, unsigned bits)
{
    unsigned value = 0;
    for (size_t bit = n * bits; bit < (n + 1) * bits; bit++)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

/* libtiff has put the bytes in this machine's order. */
static double sample_at(const tiff_layout *l, const void *row, size_t n)
{
    bool is_signed = l->format == SAMPLEFORMAT_INT;
    if (l->format == SAMPLEFORMAT_IEEEFP)
        return l->bits == 32 ? ((const float *)row)[n] : ((const double *)row)[n];
    switch (l->bits) {
    case 8:
        return is_signed ? ((const int8_t *)row)[n] : ((const uint8_t *)row)[n];
    case 16:
        return is_signed ? ((const int16_t *)row)[n] : ((const uint16_t *)row)[n];
    case 32:
        return is_signed ? (double)((const int32_t *)row)[n] : ((const uint32_t *)row)[n];
    case 64:
        return is_signed ? (double)((const int64_t *)row)[n] : (double)((const uint64_t *)row)[n];
    default:
        return packed_sample(row, n, l->bits);
    }
}

/* One block, with a plane for each band if they are stored apart. */
typedef struct {
    const tiff_layout *layout;
    int plane_count;
    size_t row_bytes;
    uint8_t *bytes;
    bool is_absent[TIFF_MAX_BANDS];
    double *samples;
} block;

static uint8_t *row_of(const block *b, int plane, uint32_t row)
{
    return b->bytes + ((size_t)plane * b->layout->block_height + row) * b->row_bytes;
}

static status read_block(tiff_file *f, block *b, uint32_t i, uint32_t j)
{
    const tiff_layout *l = b->layout;
    uint32_t rows = l->is_tiled ? l->block_height : MIN(l->block_height, l->height - j);
    tmsize_t size = (tmsize_t)(rows * b->row_bytes);

    for (int plane = 0; plane < b->plane_count; plane++) {
        uint32_t index = l->is_tiled ? TIFFComputeTile(f->tiff, i, j, 0, (uint16_t)plane)
                                     : TIFFComputeStrip(f->tiff, j, (uint16_t)plane);
        int failed = 0;
        b->is_absent[plane] = TIFFGetStrileByteCountWithErr(f->tiff, index, &failed) == 0;
        if (failed ||
            (!b->is_absent[plane] && (l->is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                                         f->tiff, index, row_of(b, plane, 0), size) != size))
            return refuse_damaged(f);
    }
    return STATUS_OK;
}

static void unpack_row(block *b, uint32_t row, size_t count)
{
    const tiff_layout *l = b->layout;
    for (int band = 0; band < MIN(l->bands, TIFF_MAX_BANDS); band++) {
        int plane = l->is_planar ? band : 0;
        const uint8_t *bytes = row_of(b, plane, row);
        for (size_t n = 0; n < count; n++)
            b->samples[n * TIFF_MAX_BANDS + band] =
                b->is_absent[plane] ? NAN
                                    : sample_at(l, bytes, l->is_planar ? n : n * l->bands + band);
    }
}

static status visit_blocks(tiff_file *f, block *b, tiff_visitor *visit, void *context)
{
    const tiff_layout *l = b->layout;
    for (uint32_t j = 0; j < l->height; j += l->block_height)
        for (uint32_t i = 0; i < l->width; i += l->block_width) {
            uint32_t count = MIN(l->block_width, l->width - i);
            TRY(read_block(f, b, i, j));
            for (uint32_t row = 0; row < MIN(l->block_height, l->height - j); row++) {
                unpack_row(b, row, count);
                visit(context, i, j + row, (int)count, b->samples);
            }
        }
    return STATUS_OK;
}

status tiff_each_row(tiff_file *f, const tiff_layout *l, tiff_visitor *visit, void *context)
{
    block b = {l, l->is_planar ? MIN(l->bands, TIFF_MAX_BANDS) : 1};
    b.row_bytes = ((size_t)l->block_width * (l->is_planar ? 1 : l->bands) * l->bits + 7) / 8;
    double block_bytes = (double)b.row_bytes * l->block_height * b.plane_count;
    if (block_bytes * ceil((double)l->width / l->block_width) *
            ceil((double)l->height / l->block_height) >
        MAX_DECODED_BYTES)
        return refuse(f->problem, STATUS_INVALID,
                      "the TIFF unpacks to more than the 1 GiB that is allowed: keep one band, "
                      "with `gdal_translate -b 1 FILE heights.tif`");

    b.bytes = calloc(1, (size_t)block_bytes);
    b.samples = calloc(l->width, TIFF_MAX_BANDS * sizeof *b.samples);
    status st = b.bytes && b.samples ? visit_blocks(f, &b, visit, context) : STATUS_NO_MEMORY;
    free(b.bytes);
    free(b.samples);
    return st;
}
