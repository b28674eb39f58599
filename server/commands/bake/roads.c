/* server/commands/bake/roads.c: the recipe's paths, where they cross water, and its pads. */
#include "core/surface/feature_lines.h"
#include "server/commands/bake/lines.h"
#include "server/commands/bake/records.h"
#include "server/commands/bake/stages.h"

#define BUDGETS 16 /* As for a region: one task covers the whole bake. */

typedef struct {
    const bake *bake;
    line_writer roads;
    buffer bridges, pads;
    uint32_t owner; /* The feature that is being written. */
} survey;

static const feature *feature_of(const survey *s)
{
    return s->bake->world->recipe->features.items[s->owner].value;
}

static void describe_feature(const survey *s, buffer *record)
{
    const feature *f = feature_of(s);
    const material *materials = s->bake->world->recipe->palette.materials.items;
    record_text(record, "name", f->name);
    record_text(record, "material",
                f->material_index == NO_MATERIAL ? "" : materials[f->material_index].name);
    record_length(record, s->bake, "shoulder", f->shoulder);
}

static void describe_road(void *context, buffer *record, bool is_cut)
{
    const survey *s = context;
    (void)is_cut;
    describe_feature(s, record);
    record_length(record, s->bake, "width", feature_of(s)->width);
}

static void add_pad(survey *s, const feature_shape *pad)
{
    const bake *b = s->bake;
    const feature *f = feature_of(s);
    char id[24];
    snprintf(id, sizeof id, "%u", (unsigned)s->owner);
    vec3 center = shape_point(pad, 0);
    record_begin(&s->pads, b, id, &center, 1);
    describe_feature(s, &s->pads);
    if (isnan(f->radius)) {
        record_lengths(&s->pads, b, "size", f->size, 2);
        record_yaw(&s->pads, b, f->yaw);
    } else {
        record_length(&s->pads, b, "radius", f->radius);
    }
    record_end(&s->pads, b);
}

static void add_bridge(survey *s, const crossing *c, size_t number)
{
    char id[24];
    snprintf(id, sizeof id, "%zu", number);
    record_begin(&s->bridges, s->bake, id, c->ends, 2);
    record_text(&s->bridges, "name", feature_of(s)->name);
    record_length(&s->bridges, s->bake, "width", feature_of(s)->width);
    record_length(&s->bridges, s->bake, "water_level", c->water_level);
    record_end(&s->bridges, s->bake);
}

static status survey_features(void *context, work *w, size_t number)
{
    survey *s = context;
    feature_lines found;
    (void)number;
    w->budget *= BUDGETS;
    TRY(feature_lines_of_tile(s->bake->world, w, s->bake->area, &found));

    const feature_shape *shapes = found.shapes.items;
    for (const feature_shape *at = shapes; at < shapes + found.shapes.count; at++) {
        if (at > shapes && (at->owner != s->owner || !shape_follows(at, at - 1)))
            line_end(&s->roads);
        s->owner = at->owner;
        if (at->is_pad)
            add_pad(s, at);
        else
            line_add_piece(&s->roads, (line_point){shape_point(at, -1)},
                           (line_point){shape_point(at, 1)});
    }
    line_end(&s->roads);

    for (size_t k = 0; k < found.crossings.count; k++) {
        s->owner = found.crossings.items[k].owner;
        add_bridge(s, &found.crossings.items[k], k);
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
    status st = line_writer_finish(&s.roads, "roads", crew_run(b->crew, 1, survey_features, &s));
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
