/* libtiff lays the file out. Strips reach it compressed, as ISA-L is several times as quick. */
#include "server/commands/bake/geotiff.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

#include "config/images/geotiff.h"
#include "server/commands/output.h"

static int note_error(TIFF *tiff, void *context, const char *module, const char *format,
                      va_list arguments)
{
    geotiff_writer *g = context;
    (void)tiff, (void)module, (void)format, (void)arguments;
    if (!g->error)
        g->error = errno ? errno : EIO;
    return 1; /* So that libtiff prints nothing. */
}

static void set_layout(TIFF *tiff, rect area, int pixel_size)
{
    bool is_float = pixel_size == sizeof(float), is_rgb = pixel_size == 3;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, area.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, area.height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, GEOTIFF_STRIP_ROWS);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, is_rgb ? 3 : 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, is_float ? 32 : 8);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_PREDICTOR,
                 is_float ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
    if (is_float)
        TIFFSetField(tiff, TAG_GDAL_NO_DATA, "nan");
}

static void set_place(TIFF *tiff, rect area, double spacing_m)
{
    static const uint16_t keys[][4] = {
        {1, 1, 0, 3},       /* The version, and how many keys follow. */
        {1024, 0, 1, 1},    /* It is projected, */
        {1025, 0, 1, 1},    /* a pixel is an area, */
        {3072, 0, 1, 3857}, /* and this is the projection's EPSG code. */
    };
    double west = ((double)area.x - 0.5) * spacing_m, north = (0.5 - (double)area.z) * spacing_m;
    TIFFSetField(tiff, TAG_PIXEL_SCALE, 3, (double[]){spacing_m, spacing_m, 0});
    TIFFSetField(tiff, TAG_TIEPOINTS, 6, (double[]){0, 0, 0, west, north, 0});
    TIFFSetField(tiff, TAG_KEYS, (int)(4 * COUNT_OF(keys)), keys);
}

void geotiff_open(geotiff_writer *out, const char *path, rect area, double spacing_m,
                  int pixel_size)
{
    enum { ANY = TIFF_VARIABLE };
    static const TIFFFieldInfo geo_fields[] = {
        {TAG_PIXEL_SCALE, ANY, ANY, TIFF_DOUBLE, FIELD_CUSTOM, true, true, "ModelPixelScale"},
        {TAG_TIEPOINTS, ANY, ANY, TIFF_DOUBLE, FIELD_CUSTOM, true, true, "ModelTiepoint"},
        {TAG_KEYS, ANY, ANY, TIFF_SHORT, FIELD_CUSTOM, true, true, "GeoKeyDirectory"},
        {TAG_GDAL_NO_DATA, ANY, ANY, TIFF_ASCII, FIELD_CUSTOM, true, false, "GDALNoDataValue"},
    };
    *out = (geotiff_writer){.path = path, area.width, pixel_size};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options) {
        TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, out);
        out->tiff = TIFFOpenExt(path, "w", options);
        TIFFOpenOptionsFree(options);
    }
    if (!out->tiff) {
        out->error = out->error ? out->error : ENOMEM;
        return;
    }
    TIFFMergeFieldInfo(out->tiff, geo_fields, COUNT_OF(geo_fields));
    set_layout(out->tiff, area, pixel_size);
    set_place(out->tiff, area, spacing_m);
}

typedef uint8_t sixteen_bytes __attribute__((vector_size(16), aligned(1), may_alias));

/* Each byte less the one that lies `back` before it. It may overrun both rows by a vector. */
static void take_differences(uint8_t *to, const uint8_t *row, size_t size, size_t back)
{
    memcpy(to, row, back);
    for (size_t i = back; i < size; i += sizeof(sixteen_bytes))
        *(sixteen_bytes *)(to + i) =
            *(const sixteen_bytes *)(row + i) - *(const sixteen_bytes *)(row + i - back);
}

/* The predictor of floats takes all their highest bytes first, then all their second ones, and so
 * on (Adobe's TIFF Technical Note 3). */
static void split_floats(uint8_t *to, const uint8_t *row, size_t count)
{
    for (size_t i = 0; i < count; i++, row += 4)
        to[i] = row[3], to[count + i] = row[2], to[2 * count + i] = row[1],
        to[3 * count + i] = row[0];
}

static status write_strip(geotiff_writer *g, work *w, pixel_band strip)
{
    size_t row_size = (size_t)g->width * (size_t)g->pixel_size, size = row_size * strip.rows;
    size_t room = size + size / 8 + 1024;
    uint8_t *split, *predicted, *packed, *tables;
    struct isal_zstream *stream;
    SCRATCH(w, split, row_size);
    SCRATCH(w, predicted, size);
    SCRATCH(w, packed, room);
    SCRATCH(w, tables, ISAL_DEF_LVL1_DEFAULT);
    SCRATCH(w, stream, 1);

    for (int j = 0; j < strip.rows; j++) {
        const uint8_t *row = strip.pixels + j * strip.pitch;
        if (g->pixel_size == sizeof(float)) {
            split_floats(split, row, (size_t)g->width);
            row = split;
        }
        take_differences(predicted + j * row_size, row, row_size, g->pixel_size == 3 ? 3 : 1);
    }

    isal_deflate_stateless_init(stream);
    stream->next_in = predicted, stream->avail_in = (uint32_t)size;
    stream->next_out = packed, stream->avail_out = (uint32_t)room;
    stream->level = 1, stream->level_buf = tables, stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->gzip_flag = IGZIP_ZLIB, stream->end_of_stream = 1;
    if (isal_deflate_stateless(stream) != COMP_OK || g->error ||
        TIFFWriteRawStrip(g->tiff, g->strips_written++, packed, stream->total_out) < 0)
        return STATUS_FAILED;
    return STATUS_OK;
}

status geotiff_write_band(geotiff_writer *g, work *w, pixel_band band)
{
    for (int j = 0; j < band.rows; j += GEOTIFF_STRIP_ROWS) {
        size_t saved = scratch_save(w);
        TRY(write_strip(g, w,
                        (pixel_band){band.pixels + j * band.pitch, band.pitch,
                                     MIN(GEOTIFF_STRIP_ROWS, band.rows - j)}));
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}

status geotiff_close(geotiff_writer *g, status st, problem *p)
{
    if (g->tiff)
        TIFFClose(g->tiff);
    return g->error ? refuse_unwritable(g->path, g->error, p) : st;
}
