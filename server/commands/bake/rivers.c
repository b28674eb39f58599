/* server/commands/bake/rivers.c: each river as one line, joined from its parts in many tiles. */
#include <stdlib.h>

#include "core/products/formats/rivers_json.h"
#include "server/commands/bake/lines.h"
#include "server/commands/bake/ordered.h"
#include "server/commands/bake/records.h"
#include "server/commands/bake/stages.h"

#define TILE_CELLS 256
#define SAME_POINT_M 0.001

/* A line of one tile. Its last point says which river it is of, and how it ends. */
typedef struct part {
    const river_point *first, *last;
    const struct part *next;
    bool has_previous;
} part;

typedef struct {
    const bake *bake;
    buffer points;
    const river_point *mouth; /* The last point of the river that is being written. */
} survey;

static status trace_tile(void *context, work *w, int64_t x, int64_t z, buffer *out)
{
    const bake *b = ((survey *)context)->bake;
    rect tile = {b->area.lod, x * TILE_CELLS, z * TILE_CELLS, TILE_CELLS + 1, TILE_CELLS + 1};
    river_lines lines;
    TRY(river_lines_of_tile(b->world, w, tile, &lines));
    if (lines.count)
        buffer_append(out, lines.points, lines.count * sizeof *lines.points);
    return STATUS_OK;
}

static status keep_points(void *context, buffer *made)
{
    buffer *points = &((survey *)context)->points;
    buffer_append(points, made->bytes, made->size);
    return buffer_status(points);
}

static int by_river(const void *left, const void *right)
{
    const river_point *a = ((const part *)left)->last, *b = ((const part *)right)->last;
    return a->river != b->river ? (a->river > b->river) - (a->river < b->river) : (a > b) - (a < b);
}

static bool leads_into(const part *a, const part *b)
{
    return a != b && !a->next && !b->has_previous && a->last->end == WATER_GOES_ON &&
           fabs(a->last->x - b->first->x) + fabs(a->last->z - b->first->z) < SAME_POINT_M;
}

static void link_parts(part *parts, size_t count)
{
    qsort(parts, count, sizeof *parts, by_river);
    for (part *a = parts, *same_river = parts; a < parts + count; a++) {
        if (same_river->last->river != a->last->river)
            same_river = a;
        for (part *b = same_river; b < parts + count && b->last->river == a->last->river; b++)
            if (leads_into(a, b))
                a->next = b, b->has_previous = true;
    }
}

static void describe_river(void *context, buffer *record, bool is_cut)
{
    const river_point *mouth = ((survey *)context)->mouth;
    record_text(record, "river", record_number_id(mouth->river).text);
    record_text(record, "ends",
                is_cut || mouth->end == WATER_GOES_ON ? "edge" : river_end_names[mouth->end]);
}

static line_point point_of(const river_point *p)
{
    return (line_point){{p->x, p->level, p->z}, p->width};
}

static void draw_river(survey *s, line_writer *lines, const part *source)
{
    for (const part *p = source; p; p = p->next)
        s->mouth = p->last;
    for (const part *p = source; p; p = p->next)
        for (const river_point *at = p->first; at < p->last; at++)
            line_add_piece(lines, point_of(at), point_of(at + 1));
    line_end(lines);
}

static status draw_rivers(survey *s, line_writer *lines)
{
    buffer parts = {0};
    const river_point *first = (const river_point *)s->points.bytes;
    FOR_EACH_ITEM (const river_point, p, &s->points)
        if (p->ends_line) {
            buffer_append(&parts, &(part){first, p}, sizeof(part));
            first = p + 1;
        }
    if (parts.size)
        link_parts((part *)parts.bytes, BUFFER_COUNT(&parts, part));
    FOR_EACH_ITEM (const part, p, &parts)
        if (!p->has_previous)
            draw_river(s, lines, p);

    status st = buffer_status(&parts);
    buffer_release(&parts);
    return st;
}

static rect tiles_of(const bake *b)
{
    return b->world->recipe->has_rivers ? rect_blocks(b->area, TILE_CELLS) : (rect){0};
}

static size_t count_tiles(const bake *b)
{
    return square_count(tiles_of(b));
}

static status write_rivers(bake *b)
{
    survey s = {b};
    line_writer lines = {b, describe_river, &s, .has_widths = true, &b->rivers};
    status st = ordered_run(b, (ordered_pass){tiles_of(b), trace_tile, keep_points, &s});
    if (st == STATUS_OK)
        st = draw_rivers(&s, &lines);
    buffer_release(&s.points);
    return line_writer_finish(&lines, "rivers", st);
}

const bake_stage rivers_stage = {count_tiles, write_rivers};
