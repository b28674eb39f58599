#include "core/products/formats/places_json.h"

#include "core/products/formats/decimal.h"
#include "core/products/formats/objects_json.h"

status places_json_write(buffer *out, const place_search *s)
{
    buffer_text(out, "{\"places\":[");
    for (const found_place *p = s->places; p < s->places + s->count; p++) {
        decimal_write_position(out,
                               p == s->places ? "{\"position\":" : ",{\"position\":", p->position);
        decimal_write(out, ",\"distance\":", p->distance);
        if (s->query.kind == PLACE_RIVER_MOUTH)
            decimal_write(out, ",\"width\":", p->width);
        if (s->query.kind == PLACE_OBJECT) {
            char id[OBJECT_ID_SIZE];
            object_id_print(p->id, id);
            buffer_printf(out, ",\"id\":\"%s\"", id);
        }
        buffer_text(out, "}");
    }
    decimal_write(out, "],\"searched\":", s->searched_m);
    buffer_text(out, "}\n");
    return buffer_status(out);
}

status route_json_write(buffer *out, const route_search *s)
{
    double length_m = 0;
    buffer_text(out, "{\"points\":[");
    for (size_t k = 0; k < s->profile.count; k++) {
        decimal_write_position(out, k ? "," : "", route_point(s, k));
        length_m += k ? road_run(s->profile.points[k - 1], s->profile.points[k]) : 0;
    }
    decimal_write(out, "],\"length\":", length_m);
    buffer_text(out, "}\n");
    return buffer_status(out);
}
