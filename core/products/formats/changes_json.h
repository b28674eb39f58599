/* core/products/formats/changes_json.h: what a batch of edits has reached, as JSON. */
#pragma once
#include "core/base/buffer.h"
#include "core/brushes/brush.h"

/* Samples beyond a change whose normals, or whose chunks' normals, it may turn. */
#define CHANGE_MARGIN 2

/* Appends the reply to a batch: {"revision", "bounds"}. */
void changes_json_write_reply(buffer *out, const recipe *r, int64_t revision, const change *changes,
                              size_t count);

/* The same with "changes", the batch's entries, for a world that has no feed. */
void changes_json_write_full_reply(buffer *out, const recipe *r, int64_t revision,
                                   const change *changes, size_t count);

/* Appends an entry of the feed for each change, with commas between. */
void changes_json_write_entries(buffer *out, const recipe *r, int64_t revision,
                                const change *changes, size_t count);
