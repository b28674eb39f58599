/* server/commands/bake/roads.c: the pads and paths of the recipe and of brushes, and where the
 * recipe's paths cross water. */
#include "core/features/layout_build.h"
#include "core/features/nearby.h"
#include "core/surface/feature_lines.h"
#include "core/surface/ground.h"
#include "server/commands/bake/lines.h"
#include "server/commands/bake/records.h"
#include "server/commands/bake/stages.h"

#define BUDGETS 16 /* As for a region: one task covers the whole bake. */

typedef struct {
    const bake *bake;
    line_writer roads;
    buffer bridges, pads;
    size_t pad_count;
    const feature *feature; /* That is being written. */
} survey;

static void describe_feature(const survey *s, buffer *record)
{
    const feature *f = s->feature;
    const palette *all = &s->bake->world->recipe->palette;
    int index;
    bool is_paved = palette_find(all, f->material, &index, &(problem){0}) == STATUS_OK;
    record_text(record, "name", f->name);
    record_text(record, "material", is_paved ? all->materials.items[index].name : "");
    record_length(record, s->bake, "shoulder", f->shoulder);
}

static void describe_road(void *context, buffer *record, bool is_cut)
{
    const survey *s = context;
    (void)is_cut;
    describe_feature(s, record);
    record_length(record, s->bake, "width", s->feature->width);
}

static void add_pad(survey *s, vec3 center)
{
    const bake *b = s->bake;
    const feature *f = s->feature;
    record_begin(&s->pads, b, record_number_id(s->pad_count++).text, &center, 1);
    describe_feature(s, &s->pads);
    if (isnan(f->radius)) {
        record_lengths(&s->pads, b, "size", f->size, 2);
        record_yaw(&s->pads, b, f->yaw);
    } else {
        record_length(&s->pads, b, "radius", f->radius);
    }
    record_end(&s->pads, b);
}

static void add_shapes(survey *s, shape_list shapes, const variant *features)
{
    for (const feature_shape *at = shapes.items; at < shapes.items + shapes.count; at++) {
        if (at > shapes.items && (at->owner != at[-1].owner || !shape_follows(at, at - 1)))
            line_end(&s->roads);
        s->feature = features[at->owner].value;
        if (at->is_pad)
            add_pad(s, shape_point(at, 0));
        else
            line_add_piece(&s->roads, (line_point){shape_point(at, -1)},
                           (line_point){shape_point(at, 1)});
    }
    line_end(&s->roads);
}

static status survey_recipe(survey *s, work *w)
{
    const bake *b = s->bake;
    const variant *features = b->world->recipe->features.items;
    feature_lines found;
    TRY(feature_lines_of_tile(b->world, w, b->area, &found));
    add_shapes(s, found.shapes, features);

    for (size_t k = 0; k < found.crossings.count; k++) {
        const crossing *c = &found.crossings.items[k];
        const feature *path = features[c->owner].value;
        record_begin(&s->bridges, b, record_number_id(k).text, c->ends, 2);
        record_text(&s->bridges, "name", path->name);
        record_length(&s->bridges, b, "width", path->width);
        record_length(&s->bridges, b, "water_level", c->water_level);
        record_end(&s->bridges, b);
    }
    return STATUS_OK;
}

/* The ground that a stroke found is gone, so its shape is laid on the ground that it left. */
static status drape(const world *wd, work *w, feature_shape *shape)
{
    float levels[2];
    for (int end = 0; end < 2; end++) {
        vec3 p = shape_point(shape, shape->is_pad ? 0 : 2 * end - 1);
        TRY(ground_level_at(wd, w, (point2){p.x, p.z}, &levels[end]));
    }
    shape->level = (levels[0] + levels[1]) / 2;
    shape->grade = shape->half_length > 0 ? (levels[1] - levels[0]) / (2 * shape->half_length) : 0;
    return STATUS_OK;
}

static status survey_stroke(survey *s, work *w, feature *f, pool *memory)
{
    const world *wd = s->bake->world;
    variant alone = {.value = f};
    const feature_layout *layout;
    shape_list shapes;
    TRY(layout_build(&layout, &(feature_list){&alone, 1}, wd->recipe->spacing,
                     &(builder){memory, s->bake->problem}));
    TRY(shapes_nearby(layout, &(shape_query){bake_bounds(s->bake)}, w, &shapes));
    for (size_t k = 0; k < shapes.count; k++)
        TRY(drape(wd, w, &shapes.items[k]));
    add_shapes(s, shapes, &alone);
    return STATUS_OK;
}

static status survey_all(void *context, work *w, int number)
{
    survey *s = context;
    (void)number;
    w->budget *= BUDGETS;
    TRY(survey_recipe(s, w));
    FOR_EACH_ITEM (feature, f, &s->bake->strokes) {
        pool memory = {0};
        work_reset(w);
        status st = survey_stroke(s, w, f, &memory);
        pool_release(&memory);
        TRY(st);
    }
    return STATUS_OK;
}

static size_t count_one(const bake *b)
{
    (void)b;
    return 1;
}

static status write_roads(bake *b)
{
    survey s = {b, {b, describe_road, &s, .pieces = &b->roads}};
    status st = line_writer_finish(&s.roads, "roads", team_run(&b->team, survey_all, &s, 1));
    if (st == STATUS_OK)
        st = record_list_write(b, "bridges", &s.bridges);
    if (st == STATUS_OK)
        st = record_list_write(b, "pads", &s.pads);
    if (st == STATUS_OK)
        bake_advance(b, 1);
    buffer_release(&s.bridges);
    buffer_release(&s.pads);
    return st;
}

const bake_stage roads_stage = {count_one, write_roads};
