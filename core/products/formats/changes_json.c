#include "core/products/formats/changes_json.h"

#include <inttypes.h>

#include "core/products/formats/objects_json.h"

typedef struct {
    double min[3], max[3];
} bounds;

/* In metres, with the margin in which a mesh may have changed. */
static bounds bounds_of(const recipe *r, const change *c)
{
    rect a = rect_grown(c->samples.area, CHANGE_MARGIN);
    double margin_m = CHANGE_MARGIN * r->spacing, reach_m = (double)WORLD_REACH * r->spacing;
    if (c->is_everywhere)
        return (bounds){{-reach_m, c->heights.min, -reach_m}, {reach_m, c->heights.max, reach_m}};
    return (bounds){{(double)a.x * r->spacing, c->heights.min - margin_m, (double)a.z * r->spacing},
                    {(double)(a.x + a.width - 1) * r->spacing, c->heights.max + margin_m,
                     (double)(a.z + a.height - 1) * r->spacing}};
}

static void write_bounds(buffer *out, bounds b)
{
    buffer_printf(out, "\"bounds\":{\"min\":[%.15g,%.7g,%.15g],\"max\":[%.15g,%.7g,%.15g]}",
                  b.min[0], b.min[1], b.min[2], b.max[0], b.max[1], b.max[2]);
}

/* Adds to a list that has been begun. */
static void write_id(buffer *out, object_id id)
{
    char text[OBJECT_ID_SIZE];
    object_id_print(id, text);
    if (!out->failed)
        buffer_printf(out, "%s\"%s\"", out->bytes[out->size - 1] == '[' ? "" : ",", text);
}

static void write_ids(buffer *out, const change *c)
{
    for (size_t k = 0; k < c->removed.count; k++)
        write_id(out, c->removed.items[k]);
}

void changes_json_write_reply(buffer *out, const recipe *r, int64_t revision,
                              const batch_result *result)
{
    bounds all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    FOR_EACH_ITEM (const change, c, &result->changes) {
        bounds b = bounds_of(r, c);
        for (int axis = 0; axis < 3; axis++) {
            all.min[axis] = MIN(all.min[axis], b.min[axis]);
            all.max[axis] = MAX(all.max[axis], b.max[axis]);
        }
    }
    buffer_printf(out, "\"revision\":%" PRId64 ",", revision);
    write_bounds(out, all);

    buffer_text(out, ",\"removed\":[");
    FOR_EACH_ITEM (const change, c, &result->changes)
        write_ids(out, c);
    buffer_text(out, "],\"placed\":[");
    FOR_EACH_ITEM (const change, c, &result->changes)
        if (c->placed.attempt == PLACED)
            write_id(out, c->placed);
    buffer_text(out, "],\"unchanged\":[");
    FOR_EACH_ITEM (const size_t, index, &result->unchanged)
        buffer_printf(out, "%s%zu", (uint8_t *)index > result->unchanged.bytes ? "," : "", *index);
    buffer_text(out, "]");
}

/* Clients fetch no tiles after an entry whose target is "objects". So a change that adds objects is
 * given as one of the surface. */
void changes_json_write_entries(buffer *out, const recipe *r, int64_t revision,
                                const buffer *changes)
{
    FOR_EACH_ITEM (const change, c, changes) {
        buffer_printf(out, "%s" ENTRY_START "%" PRId64 ",\"target\":\"%s\",%s",
                      (uint8_t *)c > changes->bytes ? "," : "", revision,
                      target_names[c->adds_objects ? TARGET_SURFACE : c->target],
                      c->is_everywhere  ? "\"everywhere\":true,"
                      : c->adds_objects ? "\"objects\":true,"
                                        : "");
        write_bounds(out, bounds_of(r, c));
        buffer_text(out, ",\"removed\":[");
        write_ids(out, c);
        buffer_text(out, "]}");
    }
}
