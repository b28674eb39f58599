/* server/commands/preview.c: a sheet of shaded maps, one for each world, painted on all threads. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/file_stamps.h"
#include "core/layers/stack.h"
#include "core/surface/map.h"
#include "server/commands/command.h"
#include "server/commands/drawing.h"
#include "server/commands/output.h"
#include "server/commands/place.h"
#include "server/commands/team.h"
#include "server/commands/warnings.h"
#include "server/request/open_world.h"

#define MAX_WORLDS 64
#define MAX_SHEET_PIXELS 8192
#define GUTTER_PIXELS 4
#define USUAL_WIDTH_SAMPLES 20000

typedef struct {
    const char *output, *at;
    double width; /* NAN if not given. */
    int pixels;   /* 0 if not given. */
    place center;
} preview_options;

static const field preview_fields[] = {
    {FIELD(preview_options, output, TEXT), .help = "Or -o: the PNG to write"},
    {FIELD(preview_options, at, TEXT),
     .help = "X,Z of the middle, in metres; by default that of the recipe's pictures, or 0,0"},
    {FIELD(preview_options, width, NUMBER), .fallback = NAN, .min = 1, .max = 1e12,
     .help = "Metres across; by default enough for those pictures, or 20,000 samples"},
    {FIELD(preview_options, pixels, INTEGER), .min = 64, .max = MAX_SHEET_PIXELS,
     .help = "Pixels across each map; by default 1024 for one, and fewer for several"},
};

static status finish_options(void *value, builder *b)
{
    preview_options *o = value;
    if (!o->output)
        return refuse(b->problem, STATUS_INVALID, "say where the map goes, such as -o map.png");
    const char *suffix = strrchr(o->output, '.');
    if (suffix && !strchr(suffix, '/') && strcasecmp(suffix, ".png") != 0)
        return refuse(b->problem, STATUS_INVALID, "the map is a PNG, so its name cannot end in %s",
                      suffix);
    return o->at ? place_parse(o->at, &o->center, b->problem) : STATUS_OK;
}

static const schema preview_schema = {SCHEMA(preview_options, preview_fields),
                                      .finish = finish_options};

/* One world's map. */
typedef struct {
    const char *world;
    rect frame;             /* On the sheet. */
    double west_m, north_m; /* Its corner. */
    double pixel_m;
    open_world opened; /* Its edits are pinned, so that all tiles show one revision. */
} panel;

typedef struct {
    app *app;
    drawing drawing;
    panel panels[MAX_WORLDS];
    int panel_count, tiles_across;
} sheet;

/* All of the recipe's pictures with some room around them, or else the origin. */
static layer_extent usual_view(const world *wd)
{
    layer_extent all[MAX_LAYERS + MAX_MAPS];
    size_t count = stack_extents(wd, all);
    if (!count)
        return (layer_extent){.side_m = USUAL_WIDTH_SAMPLES * wd->recipe->spacing};

    double west = INFINITY, north = INFINITY, east = -INFINITY, south = -INFINITY;
    for (const layer_extent *e = all; e < all + count; e++) {
        west = MIN(west, e->x_m - e->side_m / 2), east = MAX(east, e->x_m + e->side_m / 2);
        north = MIN(north, e->z_m - e->side_m / 2), south = MAX(south, e->z_m + e->side_m / 2);
    }
    return (layer_extent){(west + east) / 2, (north + south) / 2,
                          1.25 * MAX(east - west, south - north)};
}

static status aim_panel(panel *out, const world *wd, const preview_options *o, problem *p)
{
    layer_extent view = usual_view(wd);
    if (o->at)
        view.x_m = o->center.x, view.z_m = o->center.z;
    if (!isnan(o->width))
        view.side_m = o->width;

    out->west_m = view.x_m - view.side_m / 2;
    out->north_m = view.z_m - view.side_m / 2;
    out->pixel_m = view.side_m / out->frame.width;
    if (out->pixel_m > world_spacing(wd, MAX_LOD))
        return refuse(p, STATUS_INVALID, "--width is %.15g, but may be at most %.15g for %d pixels",
                      view.side_m, world_spacing(wd, MAX_LOD) * out->frame.width, out->frame.width);
    if (!world_holds_place(wd, fabs(view.x_m) + view.side_m / 2, fabs(view.z_m) + view.side_m / 2))
        return refuse(p, STATUS_INVALID, "the map reaches past the world's end, %.15g m out",
                      (double)WORLD_REACH * wd->recipe->spacing);
    return STATUS_OK;
}

/* x and z count pixels from the map's corner. */
static map_tile tile_at(const panel *map, int x, int z)
{
    return map_tile_from(&map->opened.view, map->west_m + (x + 0.5) * map->pixel_m,
                         map->north_m + (z + 0.5) * map->pixel_m, map->pixel_m);
}

static status pin_edits(const sheet *s, panel *map, problem *p)
{
    int corner = (s->tiles_across - 1) * MAP_TILE_SIZE;
    rect first = tile_at(map, 0, 0).area, last = tile_at(map, corner, corner).area;
    rect all = rect_between(first.lod, first.x, first.z, last.x + last.width, last.z + last.height);
    block_range blocks = blocks_over(TARGET_SURFACE, SHAPE_CHANNEL, 1 + PAINT_CHANNELS,
                                     box_of(rect_grown(all, 1))); /* For the normals. */
    TRY(world_attach(&map->opened, p));
    return world_pin(&map->opened, blocks, s->app->settings->data, p);
}

static status lay_out(sheet *s, const invocation *inv, const preview_options *o, problem *p)
{
    int columns = (int)ceil(sqrt(s->panel_count = inv->operand_count));
    int rows = (s->panel_count + columns - 1) / columns;
    int side = o->pixels ? o->pixels : columns == 1 ? 1024 : columns <= 4 ? 512 : 256;
    int pitch = side + GUTTER_PIXELS;
    if (columns * side > MAX_SHEET_PIXELS)
        return refuse(p, STATUS_INVALID, "--pixels is %d, but may be at most %d for %d worlds",
                      side, MAX_SHEET_PIXELS / columns, s->panel_count);
    s->tiles_across = (side + MAP_TILE_SIZE - 1) / MAP_TILE_SIZE;

    for (int k = 0; k < s->panel_count; k++) {
        panel *map = &s->panels[k];
        *map = (panel){inv->operands[k], {0, k % columns * pitch, k / columns * pitch, side, side}};
        TRY(world_open(&map->opened, s->app, map->world, true, p));
        if (k == 0 || map->opened.loaded != map[-1].opened.loaded)
            warn_of_mistakes(map->world, map->opened.loaded);
        map->opened.view.shows_thin_rivers = true;
        if (file_stamps_include(map->opened.loaded->sources, o->output))
            return refuse(p, STATUS_INVALID,
                          "%s is a file that %s is made from, so write the map elsewhere",
                          o->output, map->world);
        TRY(aim_panel(map, &map->opened.view, o, p));
        if (world_is_saved(&map->opened))
            TRY(pin_edits(s, map, p));
    }
    return drawing_create(&s->drawing, columns * pitch - GUTTER_PIXELS,
                          rows * pitch - GUTTER_PIXELS);
}

static status paint_tile(void *context, work *w, int task)
{
    const sheet *s = context;
    int per_panel = s->tiles_across * s->tiles_across, number = task % per_panel;
    const panel *map = &s->panels[task / per_panel];
    int x = number % s->tiles_across * MAP_TILE_SIZE, z = number / s->tiles_across * MAP_TILE_SIZE;
    map_tile tile = tile_at(map, x, z);
    rect place_on_sheet = {0, map->frame.x + x, map->frame.z + z, MAP_TILE_SIZE, MAP_TILE_SIZE};
    uint32_t *pixels;
    SCRATCH(w, pixels, MAP_TILE_SIZE * MAP_TILE_SIZE);
    TRY(map_paint(&map->opened.view, w, &tile, MAP_SHADED, pixels));
    drawing_paste(&s->drawing, map->frame, place_on_sheet, pixels);
    return STATUS_OK;
}

static status paint(sheet *s)
{
    const settings *given = s->app->settings;
    team t;
    status st = team_create(&t, given->threads, given->simd, s->app->memo, NULL);
    if (st == STATUS_OK)
        st = team_run(&t, paint_tile, s, s->panel_count * s->tiles_across * s->tiles_across);
    team_release(&t);

    for (const panel *map = s->panels; map < s->panels + s->panel_count; map++) {
        drawing_title(&s->drawing, map->frame, map->world);
        drawing_scale_bar(&s->drawing, map->frame, map->pixel_m);
    }
    return st;
}

static status save(const sheet *s, const char *path, problem *p)
{
    buffer png = {0};
    work *w = work_create(s->app->settings->simd);
    status st = w ? drawing_write_png(&s->drawing, w, &png) : STATUS_NO_MEMORY;
    if (st == STATUS_OK) {
        output out = output_open(path);
        output_write(&out, png.bytes, png.size);
        st = output_close(&out, st, p);
    }
    buffer_release(&png);
    work_destroy(w);
    return st;
}

static status preview(const invocation *inv, const void *options, problem *p)
{
    sheet s = {0};
    status st = app_create(&s.app, &inv->settings, APP_VISITOR, p);
    if (st == STATUS_OK)
        st = lay_out(&s, inv, options, p);
    if (st == STATUS_OK)
        st = paint(&s);
    if (st == STATUS_OK)
        st = save(&s, ((const preview_options *)options)->output, p);
    for (int k = 0; k < s.panel_count; k++)
        world_close(&s.panels[k].opened);
    free(s.drawing.pixels);
    app_destroy(s.app);
    return st;
}

const command preview_command = {"preview", "WORLD...", "Draw a shaded map of each world",
                                 1,         MAX_WORLDS, &preview_schema,
                                 preview};
