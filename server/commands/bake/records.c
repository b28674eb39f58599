/* Each record has a line of its own, and starts with a comma, which a list drops from its first. */
#include "server/commands/bake/records.h"

#include "core/products/formats/decimal.h"

record_id record_number_id(uint64_t number)
{
    record_id id = {0};
    put_whole(id.text, number);
    return id;
}

static void add_number(buffer *out, const char *before, double value, bool is_degrees)
{
    char *start = buffer_reserve(out, strlen(before) + 2 * DECIMAL_MAX_SIZE);
    if (!start)
        return;
    char *to = put_text(start, before);
    to = is_degrees ? put_fixed(to, value, 9, 1000000000) : put_thousandths(to, value);
    out->size += (size_t)(to - start);
}

static void add_position(buffer *out, const bake *b, vec3 place)
{
    bool is_geo = b->tool->lists == LIST_GEOJSON;
    vec3 p = b->tool->position_of(bake_from_origin(b, place));
    add_number(out, is_geo ? "[" : "{\"x\":", p.x, is_geo);
    add_number(out, is_geo ? "," : ",\"y\":", p.y, is_geo);
    add_number(out, is_geo ? "," : ",\"z\":", p.z, false);
    buffer_text(out, is_geo ? "]" : "}");
}

void record_begin(buffer *out, const bake *b, const char *id, const vec3 *points, size_t count)
{
    bool is_geo = b->tool->lists == LIST_GEOJSON, is_line = count > 1;
    if (is_geo) {
        buffer_text(out, ",\n{\"type\":\"Feature\",\"geometry\":{\"type\":");
        buffer_text(out,
                    is_line ? "\"LineString\",\"coordinates\":[" : "\"Point\",\"coordinates\":");
    } else {
        buffer_text(out, is_line ? ",\n{\"points\":[" : ",\n{\"position\":");
    }
    for (size_t k = 0; k < count; k++) {
        if (k)
            buffer_text(out, ",");
        add_position(out, b, points[k]);
    }
    if (is_line)
        buffer_text(out, "]");
    buffer_text(out, is_geo ? "},\"properties\":{\"id\":\"" : ",\"id\":\"");
    buffer_text(out, id);
    buffer_text(out, "\"");
}

void record_end(buffer *out, const bake *b)
{
    buffer_text(out, b->tool->lists == LIST_GEOJSON ? "}}" : "}");
}

static void add_key(buffer *out, const char *key)
{
    char *start = buffer_reserve(out, strlen(key) + 4);
    if (start)
        out->size += (size_t)(put_text(put_text(put_text(start, ",\""), key), "\":") - start);
}

void record_text(buffer *out, const char *key, const char *text)
{
    add_key(out, key);
    char *start = buffer_reserve(out, strlen(text) + 2);
    if (start)
        out->size += (size_t)(put_text(put_text(put_text(start, "\""), text), "\"") - start);
}

void record_number(buffer *out, const char *key, double value)
{
    add_key(out, key);
    add_number(out, "", value, false);
}

void record_length(buffer *out, const bake *b, const char *key, double metres)
{
    record_number(out, key, metres * b->tool->units_per_m);
}

void record_lengths(buffer *out, const bake *b, const char *key, const float *metres, size_t count)
{
    add_key(out, key);
    for (size_t k = 0; k < count; k++)
        add_number(out, k ? "," : "[", metres[k] * b->tool->units_per_m, false);
    buffer_text(out, "]");
}

void record_yaw(buffer *out, const bake *b, double radians)
{
    double turns = -radians / (2 * M_PI);
    record_number(out, "yaw", b->tool->turns_clockwise ? 360 * (turns - floor(turns)) : radians);
}

void record_list_open(record_list *list, const bake *b, const char *name)
{
    list_form form = b->tool->lists;
    char text[2 * NAME_SIZE];
    *list = (record_list){b};
    snprintf(text, sizeof text, "%s.%s", name, form == LIST_GEOJSON ? "geojson" : "json");
    bake_file_open(&list->file, b, text);

    snprintf(text, sizeof text, "{\"%s\":[", name);
    const char *start = form == LIST_GEOJSON ? "{\"type\":\"FeatureCollection\",\"features\":["
                        : form == LIST_ALONE ? "["
                                             : text;
    bake_file_write(&list->file, start, strlen(start));
}

status record_list_add(record_list *list, const buffer *records)
{
    if (records->failed || !records->size)
        return buffer_status(records);
    size_t skipped = !list->has_records;
    list->has_records = true;
    return bake_file_write(&list->file, records->bytes + skipped, records->size - skipped);
}

status record_list_close(record_list *list, status st)
{
    const char *end = list->bake->tool->lists == LIST_ALONE ? "\n]\n" : "\n]}\n";
    bake_file_write(&list->file, end, strlen(end));
    return output_close(&list->file.out, st, list->bake->problem);
}

status record_list_write(const bake *b, const char *name, const buffer *records)
{
    record_list list;
    record_list_open(&list, b, name);
    return record_list_close(&list, record_list_add(&list, records));
}
