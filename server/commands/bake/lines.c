#include "server/commands/bake/lines.h"

#include "server/commands/bake/records.h"

#define SHORTEST_PIECE_M 0.001

static void add_point(line_writer *l, line_point from, line_point to, double t)
{
    vec3 a = from.place, b = to.place;
    vec3 place = {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
    buffer_append(&l->places, &place, sizeof place);
    buffer_append(&l->widths, &(float){lerp(from.width, to.width, (float)t)}, sizeof(float));
}

static void end_stretch(line_writer *l, bool is_cut)
{
    const vec3 *places = (const vec3 *)l->places.bytes;
    size_t count = BUFFER_COUNT(&l->places, vec3);
    l->records.failed |= l->places.failed || l->widths.failed;
    l->places.size = l->widths.size = 0;
    if (!count || l->records.failed)
        return;

    record_begin(&l->records, l->bake, record_number_id(l->record_count++).text, places, count);
    l->describe(l->context, &l->records, is_cut);
    if (l->has_widths)
        record_lengths(&l->records, l->bake, "widths", (const float *)l->widths.bytes, count);
    record_end(&l->records, l->bake);
    for (size_t k = 0; k + 1 < count; k++)
        buffer_append(l->pieces, &places[k], 2 * sizeof *places);
}

void line_add_piece(line_writer *l, line_point from, line_point to)
{
    point2 start = {from.place.x, from.place.z}, end = {to.place.x, to.place.z};
    double enter, leave;
    bounds_clip(bake_bounds(l->bake), start, end, &enter, &leave);
    if ((leave - enter) * point2_distance(start, end) >= SHORTEST_PIECE_M) {
        if (!l->places.size)
            add_point(l, from, to, enter);
        add_point(l, from, to, leave);
    }
    if (leave < 1 || enter > leave)
        end_stretch(l, true);
}

void line_end(line_writer *l)
{
    end_stretch(l, false);
}

status line_writer_finish(line_writer *l, const char *name, status st)
{
    l->records.failed |= l->pieces->failed;
    if (st == STATUS_OK)
        st = record_list_write(l->bake, name, &l->records);
    buffer_release(&l->records);
    buffer_release(&l->places);
    buffer_release(&l->widths);
    return st;
}
