/* core/library/editing.c: edits and undos in memory, and exports. */
#include <stdlib.h>
#include <string.h>

#include "core/base/host_state.h"
#include "core/history/lines.h"
#include "core/library/opening.h"
#include "core/library/results.h"
#include "core/products/formats/revision_json.h"
#include "core/products/product.h"
#include "core/recipe/export.h"
#include "core/schema/document.h"

typedef enum { EDIT, UNDO, IMPORT } revision_kind;

/* Works a revision out, and takes all the memory that making it count will need. */
static status stage(staged_revision *r, terraind_world *h, revision_kind kind, const json_t *json,
                    block **blocks)
{
    work_reset(r->work);
    TRY(kind == EDIT   ? revision_edit(r, json, NULL, NULL)
        : kind == UNDO ? revision_undo(r, json)
                       : revision_import(r, json, h->recipe_revision));
    if (kind != EDIT) {
        r->work->budget = INT64_MAX;
        r->result.draft.max_bytes = SIZE_MAX;
    }
    TRY(draft_coarsen(&r->result.draft, r->work));
    for (const draft_block *b = r->result.draft.first; b; b = b->next)
        TRY(blocks_push(blocks, b->key, b->cells));
    return memory_journal_prepare(&h->journal, r);
}

static status write_reply(buffer *out, const staged_revision *r)
{
    buffer entries = {0};
    buffer_text(out, "{");
    status st = revision_json_write(r, out, &entries);
    buffer_text(out, ",\"changes\":[");
    buffer_append(out, entries.bytes, entries.size);
    buffer_text(out, "]}\n");
    buffer_release(&entries);
    return st == STATUS_OK ? buffer_status(out) : st;
}

static status commit(const staged_revision *r, terraind_world *h, block **blocks)
{
    handle_begin_change(h);
    status st = block_map_reserve(&h->blocks);
    if (st == STATUS_OK) {
        block_map_put(&h->blocks, *blocks);
        *blocks = NULL;
        FOR_EACH_ITEM (const change, c, &r->result.changes)
            if (c->target == TARGET_SURFACE)
                handle_forget_heights(h, c->samples.area);
        h->state++;
        h->revision++;
        memory_journal_add(&h->journal, r);
    }
    handle_end_change(h);
    return st;
}

/* The reply is written first, so that no failure can follow the commit. */
static status revise_locked(terraind_world *h, revision_kind kind, const json_t *json,
                            buffer *reply, problem *p)
{
    seat *s = seat_take(h);
    if (!s)
        return STATUS_NO_MEMORY;
    staged_revision r;
    block *blocks = NULL;
    revision_init(&r, &h->journal.journal, &s->view, s->work, p);
    status st = seat_leave(s, stage(&r, h, kind, json, &blocks));
    if (st == STATUS_OK && reply)
        st = write_reply(reply, &r);
    if (st == STATUS_OK)
        st = commit(&r, h, &blocks);
    blocks_free(blocks);
    revision_release(&r);
    return st;
}

static status refuse_replica(const terraind_world *h, const char *path, problem *p)
{
    return h->pages ? refuse(p, STATUS_INVALID,
                             "a replica follows its daemon, so ask for /v1/worlds/{world}/%s", path)
                    : STATUS_OK;
}

static terraind_status revise(terraind_world *h, revision_kind kind, const char *text,
                              terraind_bytes *reply, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    buffer out = {0};
    json_t *json = NULL;
    status st = document_parse_body(&(buffer){(uint8_t *)text, strlen(text)}, &json, &p);
    if (st == STATUS_OK)
        st = refuse_replica(h, kind == EDIT ? "edits" : "undo", &p);
    if (st == STATUS_OK) {
        mutex_lock(&h->write_lock);
        st = revise_locked(h, kind, json, &out, &p);
        mutex_unlock(&h->write_lock);
    }
    json_decref(json);
    return report_bytes(st, &out, JSON_TYPE, reply, &p, error);
}

terraind_status terraind_edit(terraind_world *handle, const char *text, terraind_bytes *reply,
                              terraind_error *error)
{
    return revise(handle, EDIT, text, reply, error);
}

terraind_status terraind_undo(terraind_world *handle, const char *text, terraind_bytes *reply,
                              terraind_error *error)
{
    return revise(handle, UNDO, text, reply, error);
}

static status write_export(terraind_world *h, buffer *out, problem *p)
{
    TRY(refuse_replica(h, "export", p));
    char *recipe_text = json_dumps(h->loaded->json, JSON_COMPACT);
    if (!recipe_text)
        return STATUS_NO_MEMORY;
    mutex_lock(&h->write_lock);
    export_write_start(out, (export_header){EXPORT_FORMAT, h->revision, h->recipe_revision},
                       h->seed, recipe_text);
    memory_journal_write(&h->journal, out);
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
    (*out)->recipe_revision = r->start.export.recipe_revision;
    for (;;) {
        TRY(export_read_batch(r, p));
        if (!r->batch)
            return STATUS_OK;
        TRY(revise_locked(*out, IMPORT, r->batch, NULL, p)); /* No other thread knows it yet. */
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
