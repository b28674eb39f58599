/* server/products/rivers.c: rivers.json. */
#include "core/formats/rivers_json.h"
#include "server/products/product.h"

static status make_rivers(const order *o, const world *wd, work *w, rect tile, buffer *out)
{
    river_lines lines;
    (void)o;
    TRY(river_lines_of_tile(wd, w, tile, &lines));
    return rivers_json_write(out, &lines);
}

const product rivers_json = {"rivers.json",
                             JSON_TYPE,
                             "Rivers as lines that run downstream",
                             .compresses = true,
                             .lane = LANE_OBJECTS,
                             .make_tile = make_rivers};
