#include "core/products/formats/rivers_json.h"

#include "core/products/formats/decimal.h"

#define POINT_MAX_SIZE (64 + 5 * DECIMAL_MAX_SIZE)

const char *const river_end_names[] = {[WATER_GOES_ON] = "tile_edge",
                                       [WATER_JOINS] = "river",
                                       [WATER_JOINS_LAKE] = "lake",
                                       [WATER_JOINS_SEA] = "sea",
                                       [WATER_LEAVES_IMAGE] = "image_edge"};

static char *put_end(char *to, const river_point *last)
{
    to = put_whole(PUT_LITERAL(to, "],\"id\":\""), last->river);
    to = put_text(PUT_LITERAL(to, "\",\"ends\":\""), river_end_names[last->end]);
    return PUT_LITERAL(to, "\"}");
}

status rivers_json_write(buffer *out, const river_lines *lines)
{
    buffer_printf(out, "{\"origin\":[%.17g,0,%.17g],\"rivers\":[", lines->origin_x,
                  lines->origin_z);

    for (size_t k = 0; k < lines->count; k++) {
        const river_point *p = &lines->points[k];
        char *start = buffer_reserve(out, POINT_MAX_SIZE), *to = start;
        if (!start)
            break;
        to = put_text(to, k ? "," : "");
        to = put_text(to, k == 0 || p[-1].ends_line ? "{\"points\":[[" : "[");
        to = put_position(to, p->x - lines->origin_x, p->level, p->z - lines->origin_z);
        to = put_thousandths(PUT_LITERAL(to, ","), p->width);
        to = PUT_LITERAL(to, "]");
        out->size += (size_t)((p->ends_line ? put_end(to, p) : to) - start);
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}
