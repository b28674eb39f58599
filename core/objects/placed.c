#include "core/objects/placed.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/objects/keys.h"

#define PLOTS_ACROSS (OBJECT_KEY_SAMPLES / PLOT_SAMPLES)
#define HASH_BITS 48

/* A block's cells. Saved worlds store these. */
typedef struct {
    int64_t x_mm, z_mm;
    int32_t kind, variant;
    int32_t yaw, scale; /* In thousandths. A scale is never 0, so neither is the block. */
} record;

_Static_assert(sizeof(record) == OBJECT_CELLS * sizeof(int32_t), "a record fills its block");

object_id placed_id(const recipe *r, int kind, int64_t x_mm, int64_t z_mm)
{
    uint32_t name = (uint32_t)hash_text(0, r->objects.items[kind].kind) | 1;
    return (object_id){kind, PLACED, x_mm, z_mm, name};
}

object placed_at(object_id id)
{
    return (object){id, .x = (double)id.x / 1000, .z = (double)id.z / 1000};
}

/* A key's y starts with its plot, row by row, so that a small area is a short range of keys. */
static block_key key_at(int64_t x, int64_t z, int64_t hash)
{
    block_key key = object_key_at(PLACED_CHANNEL, x, z, 0);
    int64_t plot = (z - key.z * OBJECT_KEY_SAMPLES) / PLOT_SAMPLES * PLOTS_ACROSS +
                   (x - key.x * OBJECT_KEY_SAMPLES) / PLOT_SAMPLES;
    key.y = plot << HASH_BITS | (hash & (((int64_t)1 << HASH_BITS) - 1));
    return key;
}

block_key placed_key(const world *wd, const object *o)
{
    rect sample = object_sample(wd, o);
    return key_at(sample.x, sample.z, object_name(o->id));
}

static block_range keys_over(rect area)
{
    block_range range = {key_at(area.x, area.z, 0),
                         key_at(area.x + area.width - 1, area.z + area.height - 1, -1)};
    if (range.first.x != range.last.x || range.first.z != range.last.z)
        range.first.y = 0, range.last.y = INT64_MAX;
    return range;
}

void placed_encode(const object *o, int32_t cells[OBJECT_CELLS])
{
    record made = {o->id.x,
                   o->id.z,
                   o->id.kind,
                   o->variant,
                   (int32_t)round(o->yaw * 1000.0),
                   (int32_t)round(o->scale * 1000.0)};
    memcpy(cells, &made, sizeof made);
}

/* False for cells that no stroke wrote, as a damaged file or reply may hold. */
static bool decode(const world *wd, const void *cells, object *out)
{
    const recipe *r = wd->recipe;
    record held;
    memcpy(&held, cells, sizeof held);
    if ((size_t)held.kind >= r->objects.count)
        return false;
    const object_kind *kind = &r->objects.items[held.kind];
    *out = placed_at(placed_id(r, held.kind, held.x_mm, held.z_mm));
    out->variant = held.variant;
    out->yaw = (float)held.yaw / 1000;
    out->scale = (float)held.scale / 1000;
    out->radius = kind->radius * out->scale;
    return (size_t)held.variant < MAX(1, kind->variants.count) &&
           world_holds_place(wd, out->x, out->z);
}

typedef struct {
    const world *world;
    work *work;
    rect area;
    placed_visitor *visitor;
    void *context;
} walk;

static status visit_block(void *context, block_key key, const void *cells)
{
    const walk *in = context;
    object o;
    (void)key;
    if (decode(in->world, cells, &o) && object_is_within(in->world, &o, in->area))
        in->visitor(in->context, &o);
    return work_spend(in->work, 200);
}

status placed_visit(const world *wd, work *w, rect area, placed_visitor *visitor, void *context)
{
    if (!wd->edits || !area.width || !area.height)
        return STATUS_OK;
    return wd->edits->visit(wd->edits, keys_over(area), visit_block,
                            &(walk){wd, w, area, visitor, context});
}

static int by_name(const void *left, const void *right)
{
    int64_t a = object_name(((const object *)left)->id),
            b = object_name(((const object *)right)->id);
    return (a > b) - (a < b);
}

typedef struct {
    object_list *list;
    size_t capacity, most;
} gathering;

static void keep_first(const gathering *g)
{
    qsort(g->list->items, g->list->count, sizeof(object), by_name);
    g->list->count = MIN(g->list->count, g->most);
}

/* Only counts while the list has no items. */
static void gather(void *context, const object *o)
{
    const gathering *g = context;
    if (g->list->items && g->list->count == g->capacity)
        keep_first(g);
    if (g->list->items)
        g->list->items[g->list->count] = *o;
    g->list->count++;
}

status placed_list(const world *wd, work *w, rect area, object_list *out)
{
    gathering g = {out};
    *out = (object_list){0};
    TRY(placed_visit(wd, w, rect_cells(area), gather, &g));
    if (!out->count)
        return STATUS_OK;

    g.most = area.lod ? MIN(out->count, MAX_PLACED_PER_COARSE_TILE) : out->count;
    g.capacity = MIN(out->count, 2 * g.most) + 1;
    out->count = 0;
    SCRATCH(w, out->items, g.capacity);
    TRY(placed_visit(wd, w, rect_cells(area), gather, &g));
    keep_first(&g);
    return STATUS_OK;
}
