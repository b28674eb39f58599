/* core/products/features.c: features.json. */
#include "core/products/formats/features_json.h"
#include "core/products/request.h"

static status make_features(const product_request *r, const world *wd, work *w, rect tile,
                            buffer *out)
{
    feature_lines lines;
    (void)r;
    TRY(feature_lines_of_tile(wd, w, tile, &lines));
    return features_json_write(out, wd->recipe, &lines);
}

const product features_json = {"features.json",
                               JSON_TYPE,
                               "The recipe's pads and paths, and where paths cross water",
                               .compresses = true,
                               .kind = WORK_OBJECTS,
                               .make_tile = make_features};
