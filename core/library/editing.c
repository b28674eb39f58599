/* core/library/editing.c: batches of edits in memory, and exports. */
#include <stdlib.h>
#include <string.h>

#include "core/base/host_state.h"
#include "core/brushes/batch.h"
#include "core/library/opening.h"
#include "core/library/results.h"
#include "core/products/formats/changes_json.h"
#include "core/products/product.h"
#include "core/recipe/export.h"
#include "core/schema/document.h"
#include "core/schema/reader.h"

/* A batch that has been worked out, with all the memory that making it count will need. */
typedef struct {
    batch_result result;
    block *blocks;
    char *line;
} staged_edits;

static status work_out(staged_edits *out, seat *s, const edit_batch *batch, problem *p)
{
    out->result.draft.before = s->view.edits;
    TRY(batch_apply(batch, &s->view, s->work, NULL, &out->result, p));
    TRY(draft_coarsen(&out->result.draft, s->work));
    for (const draft_block *b = out->result.draft.first; b; b = b->next)
        TRY(blocks_push(&out->blocks, b->key, b->cells));
    return STATUS_OK;
}

static status stage(staged_edits *out, terraind_world *h, const json_t *json, int64_t budget,
                    problem *p)
{
    edit_batch batch;
    TRY(batch_read(&batch, json, &out->result.pool, p));
    out->line = export_batch_text(json);
    h->history.failed = false;
    if (!out->line || !buffer_reserve(&h->history, strlen(out->line) + 2))
        return STATUS_NO_MEMORY;

    seat *s = seat_take(h);
    if (!s)
        return STATUS_NO_MEMORY;
    work_reset(s->work);
    s->work->budget = budget;
    return seat_leave(s, work_out(out, s, &batch, p));
}

static status commit(staged_edits *staged, terraind_world *h)
{
    handle_begin_change(h);
    status st = block_map_reserve(&h->blocks);
    if (st == STATUS_OK) {
        block_map_put(&h->blocks, staged->blocks);
        staged->blocks = NULL;
        FOR_EACH_ITEM (const change, c, &staged->result.changes)
            if (c->target == TARGET_SURFACE)
                handle_forget_heights(h, c->samples.area);
        h->state++;
        h->revision++;
        buffer_printf(&h->history, "%s\n", staged->line);
    }
    handle_end_change(h);
    return st;
}

/* The reply is written first, so that no failure can follow the commit. */
static status apply(terraind_world *h, const json_t *json, int64_t budget, buffer *reply,
                    problem *p)
{
    staged_edits staged = {0};
    batch_result_init(&staged.result, NULL);
    mutex_lock(&h->write_lock);
    status st = stage(&staged, h, json, budget, p);
    if (st == STATUS_OK && reply) {
        buffer_text(reply, "{");
        changes_json_write_reply(reply, &h->loaded->recipe, h->revision + 1, &staged.result);
        buffer_text(reply, ",\"changes\":[");
        changes_json_write_entries(reply, &h->loaded->recipe, h->revision + 1,
                                   &staged.result.changes);
        buffer_text(reply, "]}\n");
        st = buffer_status(reply);
    }
    if (st == STATUS_OK)
        st = commit(&staged, h);
    mutex_unlock(&h->write_lock);

    blocks_free(staged.blocks);
    batch_result_release(&staged.result);
    free(staged.line);
    return st;
}

static status refuse_replica(const terraind_world *h, const char *path, problem *p)
{
    return h->pages ? refuse(p, STATUS_INVALID,
                             "a replica follows its daemon, so ask for /v1/worlds/{world}/%s", path)
                    : STATUS_OK;
}

terraind_status terraind_edit(terraind_world *handle, const char *text, terraind_bytes *reply,
                              terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    buffer body = {0}, out = {0};
    json_t *json = NULL;
    buffer_text(&body, text);
    status st = body.failed ? STATUS_NO_MEMORY : document_parse_body(&body, &json, &p);
    if (st == STATUS_OK)
        st = refuse_replica(handle, "edits", &p);
    if (st == STATUS_OK)
        st = apply(handle, json, WORK_BUDGET, &out, &p);
    json_decref(json);
    return report_bytes(st, &out, JSON_TYPE, reply, &p, error);
}

static status write_export(terraind_world *h, buffer *out, problem *p)
{
    TRY(refuse_replica(h, "export", p));
    char *recipe_text = json_dumps(h->loaded->json, JSON_COMPACT);
    if (!recipe_text)
        return STATUS_NO_MEMORY;
    mutex_lock(&h->write_lock);
    export_write_start(out, (export_header){EXPORT_FORMAT, h->revision}, h->seed, recipe_text);
    buffer_append(out, h->history.bytes, h->history.size);
    mutex_unlock(&h->write_lock);
    free(recipe_text);
    return STATUS_OK;
}

terraind_status terraind_export(terraind_world *handle, terraind_bytes *out, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    buffer lines = {0};
    return report_bytes(write_export(handle, &lines, &p), &lines, JSON_LINES_TYPE, out, &p, error);
}

typedef struct {
    export_reader reader; /* Comes first. */
    const char *next;
    size_t left;
} text_reader;

static status read_line(export_reader *self, const char **line, size_t *size, problem *p)
{
    text_reader *r = (text_reader *)self;
    const char *end = r->left ? memchr(r->next, '\n', r->left) : NULL;
    (void)p;
    *line = r->next;
    *size = end ? (size_t)(end - r->next) + 1 : r->left;
    r->next = *size ? r->next + *size : NULL;
    r->left -= *size;
    return STATUS_OK;
}

static status replay(terraind_world **out, export_reader *r, const terraind_options *options,
                     problem *p)
{
    TRY(export_read_start(r, p));
    TRY(handle_open(out, (json_t *)r->start.recipe, r->start.recipe_name, r->start.seed, options,
                    p));
    for (;;) {
        TRY(export_read_batch(r, p));
        if (!r->batch)
            return STATUS_OK;
        TRY(apply(*out, r->batch, INT64_MAX, NULL, p)); /* It was accepted once. */
    }
}

terraind_status terraind_import(terraind_world **handle, const void *data, size_t size,
                                const terraind_options *options, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    text_reader text = {{read_line}, data, size};
    *handle = NULL;
    status st = replay(handle, &text.reader, options, &p);
    if (st == STATUS_INVALID)
        export_locate(&text.reader, &p);
    if (st != STATUS_OK) {
        terraind_close(*handle);
        *handle = NULL;
    }
    export_reader_release(&text.reader);
    return report(st, &p, error);
}
