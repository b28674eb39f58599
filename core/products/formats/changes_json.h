/* core/products/formats/changes_json.h: what a batch of edits has reached, as JSON. */
#pragma once
#include "core/base/buffer.h"
#include "core/brushes/brush.h"

/* Samples beyond a change whose normals, or whose chunks' normals, it may turn. */
#define CHANGE_MARGIN 2

/* Appends the members of a batch's reply, with no braces: "revision", "bounds", "removed", "placed"
 * and "unchanged". */
void changes_json_write_reply(buffer *out, const recipe *r, int64_t revision,
                              const batch_result *result);

/* Each entry of the feed starts so. */
#define ENTRY_START "{\"revision\":"

/* Appends an entry of the feed for each change, with commas between. */
void changes_json_write_entries(buffer *out, const recipe *r, int64_t revision,
                                const buffer *changes);
