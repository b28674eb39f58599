/* core/products/volume.c: chunks.json and density.f32. */
#include <inttypes.h>

#include "core/products/request.h"
#include "core/volume/chunks.h"

static status make_chunk_list(const product_request *r, const world *wd, work *w, rect tile,
                              buffer *out)
{
    chunk_list list;
    (void)r;
    TRY(chunks_list(wd, w, tile_columns(tile), &list));
    buffer_text(out, "{\"chunks\":[");
    for (const chunk_address *c = list.items; c < list.items + list.count; c++)
        buffer_printf(out, "%s[%" PRId64 ",%" PRId64 ",%" PRId64 "]", c > list.items ? "," : "",
                      c->x, c->y, c->z);
    buffer_text(out, "]}\n");
    return buffer_status(out);
}

static status make_density(const product_request *r, const world *wd, work *w, box chunk,
                           buffer *out)
{
    terrain_columns columns;
    float *density;
    (void)r;
    TRY(columns_survey(wd, w, chunk.area, &columns));
    TRY(density_fill(&columns, w, chunk, &density));

    size_t row_bytes = (size_t)chunk.area.width * sizeof *density;
    buffer_reserve(out, row_bytes * (size_t)chunk.area.height * (size_t)chunk.layers);
    FOR_EACH_ROW (y, z, chunk)
        buffer_append(out, density + box_index(chunk, chunk.area.x, y, z), row_bytes);
    return buffer_status(out);
}

const product chunks_json = {"chunks.json",
                             JSON_TYPE,
                             "The chunks that stand in where the volume differs from the heights",
                             .compresses = true,
                             .kind = WORK_OBJECTS,
                             .reads = READS(SURFACE) | READS(VOLUME),
                             .make_tile = make_chunk_list};
const product density_f32 = {"density.f32", RAW_TYPE,
                             "The density in metres, positive in the ground", .kind = WORK_MESH,
                             .make_chunk = make_density};
