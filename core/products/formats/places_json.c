#include "core/products/formats/places_json.h"

#include "core/products/formats/decimal.h"
#include "core/products/formats/objects_json.h"

static void write_number(buffer *out, const char *before, double value)
{
    char text[DECIMAL_MAX_SIZE + 1];
    *put_thousandths(text, value) = '\0';
    buffer_text(out, before);
    buffer_text(out, text);
}

static void write_position(buffer *out, const char *before, vec3 position)
{
    buffer_text(out, before);
    write_number(out, "[", position.x);
    write_number(out, ",", position.y);
    write_number(out, ",", position.z);
    buffer_text(out, "]");
}

status places_json_write(buffer *out, const place_search *s)
{
    buffer_text(out, "{\"places\":[");
    for (const found_place *p = s->places; p < s->places + s->count; p++) {
        write_position(out, p == s->places ? "{\"position\":" : ",{\"position\":", p->position);
        write_number(out, ",\"distance\":", p->distance);
        if (s->query.kind == PLACE_RIVER_MOUTH)
            write_number(out, ",\"width\":", p->width);
        if (s->query.kind == PLACE_OBJECT) {
            char id[OBJECT_ID_SIZE];
            object_id_print(p->id, id);
            buffer_printf(out, ",\"id\":\"%s\"", id);
        }
        buffer_text(out, "}");
    }
    write_number(out, "],\"searched\":", s->searched_m);
    buffer_text(out, "}\n");
    return buffer_status(out);
}

status route_json_write(buffer *out, const route_search *s)
{
    double length_m = 0;
    buffer_text(out, "{\"points\":[");
    for (size_t k = 0; k < s->profile.count; k++) {
        write_position(out, k ? "," : "", route_point(s, k));
        length_m += k ? road_run(s->profile.points[k - 1], s->profile.points[k]) : 0;
    }
    write_number(out, "],\"length\":", length_m);
    buffer_text(out, "}\n");
    return buffer_status(out);
}
