#include "core/library/editing.h"

#include <string.h>

#include "core/base/host_state.h"
#include "core/history/lines.h"
#include "core/library/results.h"
#include "core/products/formats/revision_json.h"
#include "core/products/product.h"
#include "core/schema/document.h"

/* Works a revision out, and allocates all that `commit` will need, so that little can fail
 * there. */
static status stage(staged_revision *r, terraind_world *h, revision_kind kind, const json_t *json,
                    block **blocks)
{
    work_reset(r->work);
    TRY(kind == REVISION_EDIT   ? revision_edit(r, json, NULL, NULL)
        : kind == REVISION_UNDO ? revision_undo(r, json)
                                : revision_import(r, json, h->recipe_revision));
    if (kind != REVISION_EDIT) {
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
status handle_revise(terraind_world *h, revision_kind kind, const json_t *json, buffer *reply,
                     problem *p)
{
    slot *s = slot_take(h);
    if (!s)
        return STATUS_NO_MEMORY;
    staged_revision r;
    block *blocks = NULL;
    revision_init(&r, &h->journal.journal, &s->view, s->work, p);
    status st = slot_leave(s, stage(&r, h, kind, json, &blocks));
    if (st == STATUS_OK && reply)
        st = write_reply(reply, &r);
    if (st == STATUS_OK)
        st = commit(&r, h, &blocks);
    blocks_free(blocks);
    revision_release(&r);
    return st;
}

status handle_refuse_replica(const terraind_world *h, const char *path, problem *p)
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
        st = handle_refuse_replica(h, kind == REVISION_EDIT ? "edits" : "undo", &p);
    if (st == STATUS_OK) {
        mutex_lock(&h->write_lock);
        st = handle_revise(h, kind, json, &out, &p);
        mutex_unlock(&h->write_lock);
    }
    json_decref(json);
    return report_bytes(st, &out, JSON_TYPE, reply, &p, error);
}

terraind_status terraind_edit(terraind_world *handle, const char *text, terraind_bytes *reply,
                              terraind_error *error)
{
    return revise(handle, REVISION_EDIT, text, reply, error);
}

terraind_status terraind_undo(terraind_world *handle, const char *text, terraind_bytes *reply,
                              terraind_error *error)
{
    return revise(handle, REVISION_UNDO, text, reply, error);
}
