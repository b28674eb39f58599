#include "core/surface/map.h"

#include "core/base/box.h"
#include "core/features/cover.h"
#include "core/features/nearby.h"
#include "core/surface/ground.h"
#include "core/surface/surface.h"
#include "core/vector/planes.h"

#define EQUATOR_M (2 * PI * MERCATOR_RADIUS_M)

#define SHORE_OPACITY 0.55f
#define HALF_HIDDEN_M 1.5f /* The depth that takes the opacity halfway from there to 1. */
#define HALF_DARK_M 20.0f  /* The depth that is halfway from the shallow colour to the deep. */

#define THIN_PIXELS 3
#define INK_OPACITY 0.7f
#define MATERIAL_OPACITY 0.35f

static const float ink[3] = {0.15f, 0.11f, 0.08f}, paper[3] = {1, 0.94f, 0.78f};
static const float shallow_water[3] = {84, 160, 184}, deep_water[3] = {18, 58, 112};

static double pixel_size_m(int zoom)
{
    return ldexp(EQUATOR_M / MAP_TILE_SIZE, -zoom);
}

static int nearest_lod(const world *wd, int zoom)
{
    return world_nearest_lod(wd->recipe, pixel_size_m(zoom));
}

int map_min_zoom(const world *wd)
{
    int zoom = 0;
    while (nearest_lod(wd, zoom) > MAX_LOD)
        zoom++;
    return zoom;
}

int map_max_zoom(const world *wd)
{
    int zoom = 0;
    while (pixel_size_m(zoom) > wd->recipe->spacing)
        zoom++;
    return zoom;
}

/* `west` and `north` are in samples of that lod. */
static map_tile tile_from(int lod, double west, double north, double step)
{
    map_tile tile = {{lod, floor_int(west), floor_int(north)}, .step = step};
    tile.west = west - (double)tile.area.x;
    tile.north = north - (double)tile.area.z;
    tile.area.width = (int)(tile.west + (MAP_TILE_SIZE - 1) * step) + 2;
    tile.area.height = (int)(tile.north + (MAP_TILE_SIZE - 1) * step) + 2;
    return tile;
}

map_tile map_tile_from(const world *wd, double west_m, double north_m, double pixel_m)
{
    int lod = MAX(0, world_nearest_lod(wd->recipe, pixel_m));
    double spacing_m = world_spacing(wd, lod);
    return tile_from(lod, west_m / spacing_m, north_m / spacing_m, pixel_m / spacing_m);
}

map_tile map_tile_at(const world *wd, int zoom, int64_t x, int64_t y)
{
    int lod = MAX(0, nearest_lod(wd, zoom));
    double step = pixel_size_m(zoom) / world_spacing(wd, lod);
    double origin = ldexp(MAP_TILE_SIZE / 2.0, zoom); /* In pixels from the map's edges. */
    double west = ((double)x * MAP_TILE_SIZE + 0.5 - origin) * step;
    double north = ((double)y * MAP_TILE_SIZE + 0.5 - origin) * step;
    return tile_from(lod, west, north, step);
}

/* metres = 256 R + G + B / 256 - 32768. It is rounded once, so that the bytes carry together. */
static uint32_t terrarium_between(const surface *s, double x, double z)
{
    double level = (ground_between(s->area, s->height, x, z) + 32768.0) * 256 + 0.5;
    return __builtin_bswap32((uint32_t)MAX(0, MIN(level, 0xffffff))) >> 8;
}

static float channel_of(uint32_t color, int c)
{
    return (float)(color >> 8 * c & 0xff);
}

static float under_water(float bed, int c, float depth_m)
{
    float water = lerp(shallow_water[c], deep_water[c], depth_m / (depth_m + HALF_DARK_M));
    return lerp(bed, water, lerp(SHORE_OPACITY, 1, depth_m / (depth_m + HALF_HIDDEN_M)));
}

static uint32_t color_between(const surface *s, double x, double z, float light)
{
    int i = (int)x, j = (int)z;
    float u = (float)(x - i), v = (float)(z - j);
    size_t north = (size_t)j * rect_stride(s->area) + i, south = north + rect_stride(s->area);

    /* Dry corners do not count, so the shore lies where the ground crosses the level. */
    float level = cell_water(s->area, s->water, i, j);
    float depth_m = level - ground_between(s->area, s->height, x, z);

    uint32_t pixel = 0;
    for (int c = 0; c < 3; c++) {
        float above = lerp(channel_of(s->color[north], c), channel_of(s->color[north + 1], c), u);
        float below = lerp(channel_of(s->color[south], c), channel_of(s->color[south + 1], c), u);
        float ground = MIN(255, lerp(above, below, v) * light);
        pixel |= (uint32_t)((depth_m > 0 ? under_water(ground, c, depth_m) : ground) + 0.5f)
                 << 8 * c;
    }
    return pixel;
}

/* From the north-west, as on printed maps. Level ground gets 1, and so keeps its colour. */
static float light_at(const surface *s, double x, double z)
{
    static const float sun[3] = {-0.5f, 0.70710678f, -0.5f};
    float facing = 0;
    for (int axis = 0; axis < 3; axis++)
        facing += sun[axis] * plane_bilinear(s->area, s->normal[axis], x, z);
    return 0.3f + 0.7f * MAX(facing, 0) / sun[1];
}

static uint32_t blend_color(uint32_t under, const float over[3], float share)
{
    uint32_t color = 0;
    for (int c = 0; c < 3; c++)
        color |= (uint32_t)(lerp(channel_of(under, c), over[c] * 255, share) + 0.5f) << 8 * c;
    return color;
}

/* As a printed map does, it draws what is too thin to see wider than it is, with a dark outline,
 * and over the water that it crosses. */
static status draw_thin_features(const world *wd, work *w, const map_tile *tile, const surface *s)
{
    double spacing_m = world_spacing(wd, s->area.lod);
    float pixel_m = (float)(tile->step * spacing_m);
    shape_query q = {bounds_of_samples(rect_grown(s->area, 4), spacing_m)};
    shape_list all, thin;
    TRY(shapes_nearby(wd->recipe->layout, &q, w, &all));
    thin = (shape_list){all.items};
    for (size_t k = 0; k < all.count; k++)
        if (shape_width(&all.items[k]) < THIN_PIXELS * pixel_m)
            thin.items[thin.count++] = all.items[k];
    if (!thin.count)
        return STATUS_OK;

    shape_cover outline, line;
    TRY(cover_draw(&outline, w, thin, (cover_rule){1.3f * pixel_m, pixel_m}, s->area, spacing_m));
    TRY(cover_draw(&line, w, thin, (cover_rule){0.3f * pixel_m, pixel_m}, s->area, spacing_m));
    FOR_EACH_CELL (x, y, z, box_of(s->area)) {
        size_t at = rect_index(s->area, x, z);
        if (outline.share[at] == 0)
            continue;
        int m = (int)line.material[at];
        s->color[at] = blend_color(s->color[at], ink, INK_OPACITY * outline.share[at]);
        s->color[at] = blend_color(s->color[at], paper, line.share[at]);
        if (m != NO_MATERIAL)
            s->color[at] = blend_color(s->color[at], wd->recipe->palette.materials.items[m].color,
                                       MATERIAL_OPACITY * line.share[at]);
        for (int axis = 0; axis < 3; axis++) /* Shade would hide it. */
            s->normal[axis][at] = lerp(s->normal[axis][at], axis == 1, outline.share[at]);
        if (outline.share[at] == 1)
            s->water[at] = NAN;
    }
    return STATUS_OK;
}

status map_paint(const world *wd, work *w, const map_tile *tile, map_layer layer, uint32_t *pixels)
{
    bool colored = layer != MAP_TERRARIUM;
    size_t saved = scratch_save(w);
    surface s;
    TRY(surface_fill(wd, w, tile->area, colored ? SURFACE_COLOR : SURFACE_HEIGHT, &s));
    if (layer == MAP_SHADED)
        TRY(draw_thin_features(wd, w, tile, &s));

    for (int row = 0; row < MAP_TILE_SIZE; row++)
        for (int column = 0; column < MAP_TILE_SIZE; column++) {
            double x = tile->west + column * tile->step, z = tile->north + row * tile->step;
            float light = layer == MAP_SHADED ? light_at(&s, x, z) : 1;
            *pixels++ = colored ? color_between(&s, x, z, light) : terrarium_between(&s, x, z);
        }
    scratch_restore(w, saved);
    return STATUS_OK;
}
