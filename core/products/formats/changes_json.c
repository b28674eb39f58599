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
    double margin_m = CHANGE_MARGIN * r->spacing;
    return (bounds){{(double)a.x * r->spacing, c->heights.min - margin_m, (double)a.z * r->spacing},
                    {(double)(a.x + a.width - 1) * r->spacing, c->heights.max + margin_m,
                     (double)(a.z + a.height - 1) * r->spacing}};
}

static void write_bounds(buffer *out, bounds b)
{
    buffer_printf(out, "\"bounds\":{\"min\":[%.15g,%.7g,%.15g],\"max\":[%.15g,%.7g,%.15g]}",
                  b.min[0], b.min[1], b.min[2], b.max[0], b.max[1], b.max[2]);
}

static void begin_reply(buffer *out, const recipe *r, int64_t revision, const change *changes,
                        size_t count)
{
    bounds all = bounds_of(r, changes);
    for (const change *c = changes; c < changes + count; c++) {
        bounds b = bounds_of(r, c);
        for (int axis = 0; axis < 3; axis++) {
            all.min[axis] = MIN(all.min[axis], b.min[axis]);
            all.max[axis] = MAX(all.max[axis], b.max[axis]);
        }
    }
    buffer_printf(out, "{\"revision\":%" PRId64 ",", revision);
    write_bounds(out, all);
}

void changes_json_write_reply(buffer *out, const recipe *r, int64_t revision, const change *changes,
                              size_t count)
{
    begin_reply(out, r, revision, changes, count);
    buffer_text(out, "}\n");
}

void changes_json_write_full_reply(buffer *out, const recipe *r, int64_t revision,
                                   const change *changes, size_t count)
{
    begin_reply(out, r, revision, changes, count);
    buffer_text(out, ",\"changes\":[");
    changes_json_write_entries(out, r, revision, changes, count);
    buffer_text(out, "]}\n");
}

void changes_json_write_entries(buffer *out, const recipe *r, int64_t revision,
                                const change *changes, size_t count)
{
    for (const change *c = changes; c < changes + count; c++) {
        buffer_printf(out, "%s{\"revision\":%" PRId64 ",\"target\":\"%s\",", c > changes ? "," : "",
                      revision, target_names[c->target]);
        write_bounds(out, bounds_of(r, c));
        buffer_text(out, ",\"removed\":[");
        if (c->target == TARGET_OBJECTS) {
            char id[OBJECT_ID_SIZE];
            object_id_print(c->removed, id);
            buffer_printf(out, "\"%s\"", id);
        }
        buffer_text(out, "]}");
    }
}
