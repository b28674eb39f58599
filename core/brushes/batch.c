#include "core/brushes/batch.h"

#include <string.h>

#include "core/schema/reader.h"

/* clang-format off */
#define EACH_BRUSH(row) \
    row(sculpt_brush)  \
    row(flatten_brush) \
    row(smooth_brush)  \
    row(paint_brush)   \
    row(pad_brush)     \
    row(path_brush)    \
    row(restore_brush) \
    row(clear_brush)   \
    row(place_brush)   \
    row(remove_brush)
/* clang-format on */

#define DECLARE(name) extern const brush_type name;
#define SCHEMA_OF(name) &(name).schema,

EACH_BRUSH(DECLARE)
static const schema *const brushes[] = {EACH_BRUSH(SCHEMA_OF) NULL};

static const field edit_item = {ITEM(variant, VARIANT), .required = true, .tag = "brush",
                                .variants = brushes};

static const field batch_fields[] = {
    {FIELD(edit_batch, edits, LIST), .required = true, .item = &edit_item, .min = 1,
     .max = MAX_EDITS, .help = "Applied in order: all of them, or none"},
    {FIELD(edit_batch, author, TEXT), .help = "Who makes them, in 1 to 100 bytes"},
};

status author_check(const char *author, problem *p)
{
    if (!author || (*author && strlen(author) <= MAX_AUTHOR_BYTES))
        return STATUS_OK;
    return refuse(p, STATUS_INVALID, "author has %zu bytes, but must have 1 to %d", strlen(author),
                  MAX_AUTHOR_BYTES);
}

static status finish_batch(void *value, builder *b)
{
    return author_check(((edit_batch *)value)->author, b->problem);
}

const schema edit_batch_schema = {SCHEMA(edit_batch, batch_fields), .finish = finish_batch};

status batch_read(edit_batch *out, const json_t *json, pool *memory, problem *p)
{
    *out = (edit_batch){0};
    return reader_read(&(reader){{memory, .problem = p}, .no_fingerprint = true},
                       &edit_batch_schema, json, out);
}

void batch_result_init(batch_result *r, const edit_source *before)
{
    r->changes = r->unchanged = (buffer){0};
    r->pool = (pool){0};
    draft_init(&r->draft, before);
}

void batch_result_release(batch_result *r)
{
    draft_release(&r->draft);
    buffer_release(&r->changes);
    buffer_release(&r->unchanged);
    pool_release(&r->pool);
}

status batch_apply(const edit_batch *batch, const world *wd, work *w,
                   const struct stroke_limits *limits, batch_result *out, problem *p)
{
    canvas c = {*wd, &out->draft, w, p, out, MAX_EDIT_SAMPLES, limits};
    c.world.edits = &out->draft.source;

    for (size_t k = 0; k < batch->edits.count; k++) {
        const variant *edit = &batch->edits.items[k];
        size_t saved = scratch_save(w), writes = out->draft.writes;
        c.extent = (stroke_extent){0};
        status st = ((const brush_type *)edit->schema)->apply(edit->value, &c);
        scratch_restore(w, saved);
        if (st == STATUS_INVALID || st == STATUS_FORBIDDEN)
            problem_locate_item(p, "edits", k);
        TRY(st);
        if (out->draft.writes == writes || c.is_unseen)
            buffer_append(&out->unchanged, &k, sizeof k);
        c.is_unseen = false;
    }
    return buffer_status(&out->unchanged);
}
