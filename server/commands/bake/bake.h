/* server/commands/bake/bake.h: one bake, and what it must know of the tool that it is for.
 *
 * A tool is a table: the sizes that it accepts, its axes, its files, and the stages that write
 * them. The stages run one after another on the main thread, and each shares its work among the
 * team. To add a tool, write its table and add it to command.c. */
#pragma once
#include "config/folders.h"
#include "core/base/buffer.h"
#include "core/base/vec3.h"
#include "core/features/plan.h"
#include "core/world.h"
#include "server/commands/output.h"
#include "server/commands/progress.h"
#include "server/commands/team.h"

typedef struct bake bake;

typedef struct {
    size_t (*count_steps)(const bake *b); /* That it will add to the progress bar. */
    status (*run)(bake *b);
} bake_stage;

typedef enum { SHOWS_HEIGHT, SHOWS_WATER, SHOWS_WETNESS, SHOWS_COLOR, SHOWS_MATERIAL } content;

/* In the first two, heights are 16-bit levels. In the others they are floats. */
typedef enum { AS_PNG, AS_R16, AS_F32, AS_GEOTIFF } encoding;

/* A row that shows materials stands for a file for each, with its name after the stem. */
typedef struct {
    const char *stem, *suffix;
    content content;
    encoding encoding;
} raster_plan;

typedef enum {
    LIST_IN_OBJECT, /* {"rivers": [...]} */
    LIST_ALONE,     /* [...] */
    LIST_GEOJSON,
} list_form;

typedef struct {
    const char *title;

    int (*side_for)(int cells); /* The least side, in samples, that it accepts and spans so many. */
    int max_side;
    int max_file_side; /* If not 0, a larger raster is cut into files that share their edges. */

    /* From the heights that must fit, to those of levels 0 and 65535. For 16-bit rasters. */
    interval (*levels_for)(interval span);
    const raster_plan *rasters; /* Ends with a zeroed one. */

    vec3 (*position_of)(vec3 from_origin); /* In its axes and units. */
    double units_per_m;
    bool turns_clockwise; /* In degrees. If not, a yaw stays anticlockwise, in radians. */
    bool is_mercator;     /* It keeps the world's origin. Other tools have theirs in the middle. */
    list_form lists;

    const bake_stage *stages[6];                 /* Ends with NULL. */
    void (*explain)(const bake *b, buffer *out); /* The steps to import it. */
} tool;

struct bake {
    const tool *tool;
    const world *world;
    rect area; /* A square. */
    double spacing_m;
    point2 origin; /* The place in the world where the tool's origin is. */
    bool has_objects;
    buffer strokes; /* A `feature` for each pad or path that a brush has built. */

    const char *folder;
    team team;
    progress bar;
    size_t steps_done;
    problem *problem; /* For the main thread, or a task that runs alone. */

    /* What stages leave for later ones. */
    interval span;        /* Of the ground and the water, with a margin, in whole metres. */
    buffer rivers, roads; /* Each two vec3 are a straight piece. */
    size_t object_count;
};

static inline void bake_advance(bake *b, size_t steps)
{
    progress_show(&b->bar, b->steps_done += steps);
}

static inline bounds2 bake_bounds(const bake *b)
{
    return bounds_of_samples(b->area, b->spacing_m);
}

static inline bool bake_holds(const bake *b, double x_m, double z_m)
{
    return bounds_meet(bake_bounds(b), (bounds2){x_m, z_m, x_m, z_m});
}

static inline vec3 bake_from_origin(const bake *b, vec3 p)
{
    return (vec3){p.x - b->origin.x, p.y, p.z - b->origin.z};
}

/* Files along each side of a raster. */
static inline int bake_files_across(const bake *b)
{
    int most = b->tool->max_file_side;
    return most ? (b->area.width - 2) / (most - 1) + 1 : 1;
}

/* A file in the bake's folder. It must not move while it is open. */
typedef struct {
    file_path path;
    output out;
} bake_file;

static inline void bake_file_open(bake_file *f, const bake *b, const char *name)
{
    f->path = folder_file(b->folder, name);
    f->out = output_open(f->path.text);
}

/* If it fails, output_close says why. */
static inline status bake_file_write(bake_file *f, const void *bytes, size_t size)
{
    return !size || output_write(&f->out, bytes, size) ? STATUS_OK : STATUS_FAILED;
}
