#include "core/products/formats/features_json.h"

#include "core/products/formats/decimal.h"

static void write_position(buffer *out, const char *before, point2 origin, vec3 p)
{
    decimal_write_position(out, before, (vec3){p.x - origin.x, p.y, p.z - origin.z});
}

static void write_pad(buffer *out, const feature *f, const feature_shape *pad, point2 origin)
{
    write_position(out, ",\"center\":", origin, shape_point(pad, 0));
    if (isnan(f->radius)) {
        decimal_write(out, ",\"size\":[", f->size[0]);
        decimal_write(out, ",", f->size[1]);
        buffer_printf(out, "],\"yaw\":%.9g", f->yaw);
    } else {
        decimal_write(out, ",\"radius\":", f->radius);
    }
}

static void write_lines(buffer *out, const feature_shape *first, const feature_shape *end,
                        point2 origin)
{
    for (const feature_shape *s = first; s < end; s++) {
        if (s == first || !shape_follows(s, s - 1))
            write_position(out, s == first ? ",\"lines\":[[" : "],[", origin, shape_point(s, -1));
        write_position(out, ",", origin, shape_point(s, 1));
    }
    buffer_text(out, "]]");
}

/* Writes those of one path, from number *next on. */
static void write_crossings(buffer *out, const feature_lines *lines, uint32_t owner, size_t *next)
{
    const crossing *all = lines->crossings.items;
    buffer_text(out, ",\"crossings\":[");
    for (size_t first = *next; *next < lines->crossings.count && all[*next].owner == owner;
         ++*next) {
        const crossing *c = &all[*next];
        write_position(out, *next == first ? "{\"from\":" : ",{\"from\":", lines->origin,
                       c->ends[0]);
        write_position(out, ",\"to\":", lines->origin, c->ends[1]);
        decimal_write(out, ",\"water_level\":", c->water_level);
        buffer_text(out, "}");
    }
    buffer_text(out, "]");
}

status features_json_write(buffer *out, const recipe *r, const feature_lines *lines)
{
    const feature_shape *shapes = lines->shapes.items;
    size_t next_crossing = 0;
    buffer_printf(out, "{\"origin\":[%.17g,0,%.17g],\"features\":[", lines->origin.x,
                  lines->origin.z);

    for (size_t first = 0, end = 0; first < lines->shapes.count; first = end) {
        const feature_shape *s = &shapes[first];
        const variant *given = &r->features.items[s->owner];
        const feature *f = given->value;
        while (end < lines->shapes.count && shapes[end].owner == s->owner)
            end++;

        buffer_printf(out, "%s{\"index\":%u,\"type\":\"%s\"", first ? "," : "", (unsigned)s->owner,
                      given->schema->name);
        if (f->name[0])
            buffer_printf(out, ",\"name\":\"%s\"", f->name);
        if (s->material != NO_MATERIAL)
            buffer_printf(out, ",\"material\":\"%s\"",
                          r->palette.materials.items[s->material].name);
        decimal_write(out, ",\"shoulder\":", f->shoulder);
        if (s->is_pad) {
            write_pad(out, f, s, lines->origin);
        } else {
            decimal_write(out, ",\"width\":", f->width);
            write_lines(out, s, shapes + end, lines->origin);
            write_crossings(out, lines, s->owner, &next_crossing);
        }
        buffer_text(out, "}");
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}
