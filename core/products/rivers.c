/* core/products/rivers.c: rivers.json. */
#include "core/products/formats/rivers_json.h"
#include "core/products/request.h"

static status make_rivers(const product_request *r, const world *wd, work *w, rect tile,
                          buffer *out)
{
    river_lines lines;
    (void)r;
    TRY(river_lines_of_tile(wd, w, tile, &lines));
    return rivers_json_write(out, &lines);
}

const product rivers_json = {"rivers.json",
                             JSON_TYPE,
                             "Rivers as lines that run downstream",
                             .compresses = true,
                             .kind = WORK_OBJECTS,
                             .make_tile = make_rivers};
