#include "core/brushes/earthworks.h"

#include "core/brushes/anchor.h"
#include "core/brushes/coat.h"
#include "core/brushes/removal.h"
#include "core/features/cover.h"
#include "core/features/grading.h"
#include "core/features/nearby.h"
#include "core/objects/circles.h"
#include "core/objects/near_features.h"
#include "core/surface/ground.h"

/* The work is done in squares of this many samples, and a path makes a change for each. */
#define PATCH_SIDE 128

/* Samples beyond a shoulder that may get paving or a dike. */
#define VERGE 1

typedef struct {
    canvas *canvas;
    feature_layout layout;
    const alignment *feature;
    double spacing_m;
    size_t first_change, end_change; /* Those of the surface. */

    /* The new heights stay apart until all are known, so that no patch sees another's. */
    draft graded;
} earthworks;

static change *change_at(const earthworks *e, size_t index)
{
    return (change *)e->canvas->result->changes.bytes + index;
}

static rect samples_near(const earthworks *e, bounds2 b)
{
    return rect_grown(
        rect_between(0, -floor_int(-b.west / e->spacing_m), -floor_int(-b.north / e->spacing_m),
                     floor_int(b.east / e->spacing_m), floor_int(b.south / e->spacing_m)),
        VERGE);
}

static rect patch_of(rect area, int64_t x, int64_t z)
{
    return rect_common(area, (rect){0, x * PATCH_SIDE, z * PATCH_SIDE, PATCH_SIDE, PATCH_SIDE});
}

/* A sample more than the margin, so that rounding never decides whether a shape is drawn. */
static status shapes_within(const earthworks *e, rect area, int margin, const level_source *levels,
                            shape_list *out)
{
    shape_query q = {bounds_of_samples(rect_grown(area, margin + 1), e->spacing_m), 0, levels};
    return shapes_nearby(&e->layout, &q, e->canvas->work, out);
}

static status reach_within_patch(const earthworks *e, rect patch)
{
    size_t saved = scratch_save(e->canvas->work);
    shape_list shapes;
    box reached = {0};
    TRY(shapes_within(e, patch, VERGE, NULL, &shapes));
    for (size_t n = 0; n < shapes.count; n++) {
        const feature_shape *s = &shapes.items[n];
        rect part = rect_common(patch, samples_near(e, shape_bounds(s, s->shoulder)));
        if (part.width && part.height)
            reached = box_around(reached, box_of(part));
    }
    scratch_restore(e->canvas->work, saved);
    return reached.layers ? canvas_reach(e->canvas, TARGET_SURFACE, reached, &(change *){0})
                          : STATUS_OK;
}

static status reach(earthworks *e)
{
    const alignment *a = e->feature;
    size_t pieces = a->outline.is_pad ? 1 : a->plan.count - 1;
    rect all = samples_near(e, alignment_bounds(a, 0, pieces, a->outline.shoulder));
    if (a->outline.is_pad)
        return canvas_reach(e->canvas, TARGET_SURFACE, box_of(all), &(change *){0});
    FOR_EACH_CELL (x, y, z, box_of(rect_blocks(all, PATCH_SIDE)))
        TRY(reach_within_patch(e, patch_of(all, x, z)));
    return STATUS_OK;
}

/* Replaces each level that is read from the ground with a fixed one. level_resolve would keep it in
 * the memo by recipe and seed, which is wrong for edited ground. A lone feature has just one level
 * for each knot. */
static status fix_levels(earthworks *e, pool *memory)
{
    size_t count = e->feature->profile.count;
    level_node *levels = pool_alloc(memory, count * sizeof *levels);
    if (!levels)
        return STATUS_NO_MEMORY;
    for (size_t k = 0; k < count; k++) {
        const level_node *given = &e->layout.levels[k];
        levels[k] = (level_node){LEVEL_FIXED, .height = given->height};
        if (given->kind == LEVEL_GROUND)
            TRY(ground_level_at(&e->canvas->world, e->canvas->work, given->place,
                                &levels[k].height));
    }
    e->layout.levels = levels;
    return STATUS_OK;
}

static bool is_on_a_top(const void *context, const object *o)
{
    const shape_list *shapes = context;
    for (size_t k = 0; k < shapes->count; k++)
        if (object_touches_top(o, &shapes->items[k]))
            return true;
    return false;
}

static status clear_objects(const earthworks *e, rect area)
{
    canvas *c = e->canvas;
    const recipe *r = c->world.recipe;
    float widest = kinds_largest_radius(r->objects.items, r->objects.count);
    int margin = (int)ceil((widest + OBJECT_GAP_M) / e->spacing_m);

    /* The area holds a shoulder already. */
    area = rect_grown(area, MAX(0, margin - (int)(e->feature->outline.shoulder / e->spacing_m)));
    size_t saved = scratch_save(c->work);
    shape_list shapes;
    TRY(shapes_within(e, area, margin + 1, NULL, &shapes));
    TRY(work_spend(c->work, shapes.count * rect_size(area) / 4));
    TRY(objects_clear(c, area, is_on_a_top, &shapes));
    scratch_restore(c->work, saved);
    return STATUS_OK;
}

/* What a recipe's paving would cover: the top, where it is dry. */
static status pave(const earthworks *e, shape_list shapes, const graded_ground *ground)
{
    canvas *c = e->canvas;
    rect area = ground->area;
    shape_cover paving;
    double *cover;
    TRY(cover_draw(&paving, c->work, shapes, paving_rule(e->spacing_m), area, e->spacing_m));
    SCRATCH(c->work, cover, rect_size(area));
    FOR_EACH_CELL (x, y, z, box_of(area)) {
        size_t at = rect_index(area, x, z);
        cover[at] = isnan(ground->water[at]) ? paving.share[at] : 0;
    }
    return coat_lay(c, TARGET_SURFACE, box_of(area), cover, e->feature->outline.material);
}

/* Where the grading left the ground alone, its edit stays to the bit. */
static status draft_heights(earthworks *e, const graded_ground *ground, interval *heights)
{
    canvas *c = e->canvas;
    rect area = ground->area, frame = rect_grown(area, 1);
    world unedited = world_unedited(&c->world);
    land base;
    int32_t *old, *edits;
    TRY(ground_fill(&unedited, c->work, area, false, &base, NULL));
    TRY(edits_read(c->world.edits, c->work, TARGET_SURFACE, SHAPE_CHANNEL, 1, box_of(area), &old));
    SCRATCH(c->work, edits, rect_size(area));

    FOR_EACH_CELL (x, y, z, box_of(area)) {
        size_t at = rect_index(area, x, z);
        float before = ground->height_before[rect_index(frame, x, z)], after = ground->height[at];
        double units = round(((double)after - base.height[at]) * EDIT_UNITS);
        if (!(fabs(units) <= INT32_MAX))
            return refuse(c->problem, STATUS_INVALID,
                          "would move the ground by %d m or more, which is too far",
                          INT32_MAX / EDIT_UNITS + 1);
        edits[at] = after != before ? (int32_t)units : old ? old[at] : 0;
        *heights = (interval){MIN(heights->min, MIN(before, after)),
                              MAX(heights->max, MAX(before, after))};
    }
    return draft_write(&e->graded, TARGET_SURFACE, SHAPE_CHANNEL, box_of(area), edits);
}

static status grade_patch(earthworks *e, rect patch, change *of)
{
    canvas *c = e->canvas;
    const recipe *r = c->world.recipe;
    shape_list shapes;
    land before;
    float *water;
    TRY(shapes_within(e, patch, VERGE, &(level_source){0}, &shapes));
    TRY(ground_fill(&c->world, c->work, rect_grown(patch, 1), false, &before, &water));

    graded_ground ground = {patch,         e->spacing_m, r->sea_level, r->range,
                            before.height, water,        before.pools};
    SCRATCH(c->work, ground.height, rect_size(patch));
    SCRATCH(c->work, ground.water, rect_size(patch));
    TRY(grading_apply(c->work, shapes, &ground));
    TRY(draft_heights(e, &ground, &of->heights));
    return e->feature->outline.material == NO_MATERIAL ? STATUS_OK : pave(e, shapes, &ground);
}

static status anchor_patch(earthworks *e, rect patch, change *of)
{
    world moved = {e->canvas->world.recipe, e->canvas->world.seed, &e->graded.source};
    (void)of;
    return anchor_volume_under(e->canvas, &moved, patch);
}

static status for_each_patch(earthworks *e, status (*step)(earthworks *e, rect patch, change *of))
{
    for (size_t k = e->first_change; k < e->end_change; k++) {
        rect area = change_at(e, k)->samples.area;
        FOR_EACH_CELL (x, y, z, box_of(rect_blocks(area, PATCH_SIDE))) {
            size_t saved = scratch_save(e->canvas->work);
            TRY(step(e, patch_of(area, x, z), change_at(e, k)));
            scratch_restore(e->canvas->work, saved);
        }
    }
    return STATUS_OK;
}

static status build(earthworks *e, pool *memory)
{
    canvas *c = e->canvas;
    e->first_change = BUFFER_COUNT(&c->result->changes, change);
    TRY(reach(e));
    e->end_change = BUFFER_COUNT(&c->result->changes, change);

    TRY(fix_levels(e, memory));
    for (size_t k = e->first_change; k < e->end_change; k++) {
        change_at(e, k)->heights = (interval){INFINITY, -INFINITY};
        TRY(clear_objects(e, change_at(e, k)->samples.area));
    }
    TRY(for_each_patch(e, grade_patch));
    TRY(for_each_patch(e, anchor_patch));
    for (const draft_block *b = e->graded.first; b; b = b->next)
        TRY(draft_write(c->draft, TARGET_SURFACE, SHAPE_CHANNEL, block_box(b->key), b->cells));
    return STATUS_OK;
}

status earthworks_build(canvas *c, const feature_layout *layout, pool *memory)
{
    earthworks e = {c, *layout, layout->features, c->world.recipe->spacing};
    draft_init(&e.graded, c->world.edits);
    status st = build(&e, memory);
    draft_release(&e.graded);
    return st;
}
