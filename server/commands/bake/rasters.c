/* server/commands/bake/rasters.c: all the rasters at once, a band of rows at a time.
 *
 * Each piece of ground is filled once, and painted into a band of every file. A file has two bands.
 * In one round, some threads encode the band that is full, a file each, while the others paint the
 * next. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/products/formats/raster.h"
#include "core/surface/packs.h"
#include "server/commands/bake/geotiff.h"
#include "server/commands/bake/stages.h"

#define BAND_ROWS (8 * GEOTIFF_STRIP_ROWS)
#define PIECE_WIDTH 256
#define READABLE_MARGIN 64 /* Bytes around the bands, as encoders read whole vectors. */
#define MAX_RASTERS (MAX_MATERIALS + 8)

typedef struct {
    raster_plan plan;
    int material, pixel_size;
    size_t pitch;
    uint8_t *bands;

    bake_file file; /* A GeoTIFF uses only its path. */
    geotiff_writer tiff;
    png_writer png;
    buffer encoded;
} raster;

/* The rasters of one square. Band number `round` is being painted. */
typedef struct {
    bake *bake;
    rect area;
    interval levels;
    raster rasters[MAX_RASTERS];
    int count, round;
} raster_set;

static int pixel_size_of(raster_plan plan)
{
    if (plan.content == SHOWS_HEIGHT || plan.content == SHOWS_WATER)
        return plan.encoding == AS_PNG || plan.encoding == AS_R16 ? 2 : 4;
    return plan.content == SHOWS_COLOR ? 3 : 1;
}

/* It has no rows if there is no such band. */
static rect band_area(rect area, int band)
{
    return rect_common(area, (rect){0, area.x, area.z + band * BAND_ROWS, area.width, BAND_ROWS});
}

static uint8_t *band_pixels(const raster *r, int band)
{
    return r->bands + READABLE_MARGIN + (size_t)(band % 2) * BAND_ROWS * r->pitch;
}

static size_t pieces_across(rect area)
{
    return area.height ? (size_t)(area.width + PIECE_WIDTH - 1) / PIECE_WIDTH : 0;
}

/* Dry ground gets level 0. */
static status quantize(const raster_set *set, const raster *r, work *w, const surface *s,
                       const void **out)
{
    float *heights = s->height;
    uint16_t *levels;
    if (r->plan.content == SHOWS_WATER) {
        SCRATCH(w, heights, rect_size(s->area));
        for (size_t i = 0, count = rect_size(s->area); i < count; i++)
            heights[i] = s->water[i] > set->levels.min ? s->water[i] : set->levels.min;
    }
    SCRATCH(w, levels, rect_size(s->area));
    DISPATCH(w->isa, raster_quantize)
    (&(surface){s->area, heights}, set->levels, r->plan.encoding == AS_PNG, levels);
    *out = levels;
    return STATUS_OK;
}

/* One byte of each pack. Compilers turn two halvings into vector code, but not one quartering. */
static void unpack_weights(uint8_t *to, const uint32_t *packs, size_t count, int byte)
{
    typedef uint32_t words __attribute__((vector_size(64), aligned(4), may_alias));
    typedef uint16_t halves __attribute__((vector_size(32)));
    typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
    size_t i = 0;
    for (; i + sizeof(bytes) <= count; i += sizeof(bytes))
        *(bytes *)(to + i) = __builtin_convertvector(
            __builtin_convertvector(*(const words *)(packs + i) >> 8 * byte, halves), bytes);
    for (; i < count; i++)
        to[i] = (uint8_t)(packs[i] >> 8 * byte);
}

/* `at` is where the row starts in the surface's planes. */
static void paint_row(const raster *r, const surface *s, const void *heights, size_t at,
                      uint8_t *restrict to)
{
    size_t width = (size_t)s->area.width;
    if (r->plan.content == SHOWS_MATERIAL) {
        unpack_weights(to, s->packed_weights[r->material / 4] + at, width, r->material % 4);
    } else if (r->plan.content == SHOWS_COLOR) {
        /* The fourth byte of each store is overwritten by the next, but must stay in the piece. */
        for (size_t i = 0; i + 1 < width; i++)
            memcpy(to + 3 * i, s->color + at + i, 4);
        memcpy(to + 3 * (width - 1), s->color + at + width - 1, 3);
    } else if (r->plan.content == SHOWS_WETNESS) {
        for (size_t i = 0; i < width; i++)
            to[i] = isnan(s->water[at + i]) ? 0 : 255;
    } else {
        memcpy(to, (const uint8_t *)heights + at * r->pixel_size, width * r->pixel_size);
    }
}

static status paint_piece(const raster_set *set, work *w, size_t number)
{
    rect band = band_area(set->area, set->round);
    size_t column = number * PIECE_WIDTH;
    rect piece = {0, band.x + (int64_t)column, band.z, PIECE_WIDTH, BAND_ROWS};
    surface s;
    TRY(surface_fill(set->bake->world, w, rect_common(band, piece), SURFACE_COLOR, &s));
    TRY(surface_pack_weights(w, &s));

    for (const raster *r = set->rasters; r < set->rasters + set->count; r++) {
        const void *heights = r->plan.content == SHOWS_WATER ? s.water : s.height;
        if (r->pixel_size == sizeof(uint16_t))
            TRY(quantize(set, r, w, &s, &heights));
        uint8_t *corner = band_pixels(r, set->round) + column * r->pixel_size;
        for (size_t j = 0; j < (size_t)band.height; j++)
            paint_row(r, &s, heights, j * rect_stride(s.area), corner + j * r->pitch);
    }
    return STATUS_OK;
}

static status encode_band(const raster_set *set, raster *r, work *w)
{
    if (set->round == 0)
        return STATUS_OK;
    pixel_band band = {band_pixels(r, set->round - 1), r->pitch,
                       band_area(set->area, set->round - 1).height};
    if (r->plan.encoding == AS_GEOTIFF)
        return geotiff_write_band(&r->tiff, w, band);
    if (r->plan.encoding != AS_PNG)
        return bake_file_write(&r->file, band.pixels, band.pitch * (size_t)band.rows);

    r->encoded.size = 0;
    TRY(png_write_band(&r->png, w, band, &r->encoded));
    return bake_file_write(&r->file, r->encoded.bytes, r->encoded.size);
}

/* Encoding comes first, as those tasks are the longer ones. */
static status run_task(void *context, work *w, int number)
{
    raster_set *set = context;
    return number < set->count ? encode_band(set, &set->rasters[number], w)
                               : paint_piece(set, w, number - set->count);
}

static status run_rounds(raster_set *set)
{
    for (size_t pieces = 1; pieces; set->round++) {
        pieces = pieces_across(band_area(set->area, set->round));
        TRY(team_run(&set->bake->team, run_task, set, set->count + (int)pieces));
        bake_advance(set->bake, pieces);
    }
    return STATUS_OK;
}

static status add_raster(raster_set *set, raster_plan plan, int index, const char *tag)
{
    const bake *b = set->bake;
    int side = set->area.width, pixel_size = pixel_size_of(plan);
    raster *r = &set->rasters[set->count++];
    *r = (raster){plan, index, pixel_size, .pitch = (size_t)side * (size_t)pixel_size};

    char name[2 * NAME_SIZE];
    const material *materials = b->world->recipe->palette.materials.items;
    snprintf(name, sizeof name, "%s%s%s%s", plan.stem,
             plan.content == SHOWS_MATERIAL ? materials[index].name : "", tag, plan.suffix);
    if (plan.encoding == AS_GEOTIFF) {
        r->file.path = folder_file(b->folder, name);
        geotiff_open(&r->tiff, r->file.path.text, set->area, b->spacing_m, pixel_size);
    } else {
        bake_file_open(&r->file, b, name);
    }
    if (plan.encoding == AS_PNG)
        r->png = (png_writer){(png_kind)pixel_size, side, side,
                              .is_grainy = plan.content == SHOWS_COLOR};
    r->bands = calloc(2, READABLE_MARGIN + BAND_ROWS * r->pitch);
    return r->bands ? STATUS_OK : STATUS_NO_MEMORY;
}

static status add_rasters(raster_set *set, const char *tag)
{
    int materials = (int)set->bake->world->recipe->palette.materials.count;
    for (const raster_plan *plan = set->bake->tool->rasters; plan->stem; plan++)
        for (int k = 0; k < (plan->content == SHOWS_MATERIAL ? materials : 1); k++)
            TRY(add_raster(set, *plan, k, tag));
    return STATUS_OK;
}

/* `tag` ends the name of each file. */
static status write_square(bake *b, rect area, const char *tag)
{
    raster_set set = {b, area};
    if (b->tool->levels_for)
        set.levels = b->tool->levels_for(b->span);
    status st = add_rasters(&set, tag);
    if (st == STATUS_OK)
        st = run_rounds(&set);

    for (raster *r = set.rasters; r < set.rasters + set.count; r++) {
        st = r->plan.encoding == AS_GEOTIFF ? geotiff_close(&r->tiff, st, b->problem)
                                            : output_close(&r->file.out, st, b->problem);
        buffer_release(&r->encoded);
        free(r->bands);
    }
    return st;
}

/* Files count east and north from the south-west one. */
static rect area_of_file(const bake *b, int east, int north)
{
    int across = bake_files_across(b), cells = (b->area.width - 1) / across;
    return (rect){b->area.lod, b->area.x + east * cells, b->area.z + (across - 1 - north) * cells,
                  cells + 1, cells + 1};
}

static size_t count_pieces(const bake *b)
{
    rect one = area_of_file(b, 0, 0);
    size_t across = (size_t)bake_files_across(b);
    return across * across * pieces_across(one) * (size_t)((one.height - 1) / BAND_ROWS + 1);
}

static status write_rasters(bake *b)
{
    int across = bake_files_across(b);
    for (int north = 0; north < across; north++)
        for (int east = 0; east < across; east++) {
            char tag[32] = "";
            if (across > 1)
                snprintf(tag, sizeof tag, "_%d_%d", east, north);
            TRY(write_square(b, area_of_file(b, east, north), tag));
        }
    return STATUS_OK;
}

const bake_stage rasters_stage = {count_pieces, write_rasters};
