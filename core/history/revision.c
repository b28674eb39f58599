#include "core/history/revision.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/recipe/export.h"
#include "core/schema/document.h"

#define MAX_REASON_BYTES ((size_t)64 << 10) /* Further batches are only named. */

void revision_init(staged_revision *r, const journal *j, const world *wd, work *w, problem *p)
{
    *r = (staged_revision){j, *wd, w, p, j->last_revision + 1};
    batch_result_init(&r->result, wd->edits);
}

void revision_release(staged_revision *r)
{
    batch_result_release(&r->result);
    buffer *buffers[] = {&r->footprints, &r->undo_counts, &r->undone, &r->skipped};
    for (size_t k = 0; k < COUNT_OF(buffers); k++)
        buffer_release(buffers[k]);
    pool_release(&r->pool);
    free(r->line);
}

status revision_set_line(staged_revision *r, const json_t *line)
{
    const char *author = json_string_value(json_object_get(line, "author"));
    r->line = export_batch_text(line);
    r->author = author ? pool_copy(&r->pool, author, strlen(author) + 1) : NULL;
    return r->line && !author == !r->author ? STATUS_OK : STATUS_NO_MEMORY;
}

status revision_check_author(staged_revision *r, const char *author, const char *named)
{
    if (!author || !named || strcmp(author, named) == 0)
        return STATUS_OK;
    return refuse(r->problem, STATUS_FORBIDDEN,
                  "author is \"%s\", but this token is that of \"%s\"", named, author);
}

static status set_line_with_author(staged_revision *r, const json_t *body, const char *author)
{
    json_t *with_author = json_copy((json_t *)body);
    status st = json_object_set_new(with_author, "author", json_string(author)) == 0
                    ? revision_set_line(r, with_author)
                    : STATUS_NO_MEMORY;
    json_decref(with_author);
    return st;
}

status revision_edit(staged_revision *r, const json_t *body, const char *author,
                     const struct stroke_limits *limits)
{
    edit_batch batch;
    TRY(batch_read(&batch, body, &r->pool, r->problem));
    TRY(revision_check_author(r, author, batch.author));
    TRY(batch_apply(&batch, &r->world, r->work, limits, &r->result, r->problem));
    TRY(footprints_make(&r->result, r->number, false, &r->pool, &r->footprints));
    return author ? set_line_with_author(r, body, author) : revision_set_line(r, body);
}

status batch_replay(batch_result *out, const json_t *line, int64_t revision, const world *wd,
                    work *w, pool *memory, buffer *footprints, problem *why)
{
    edit_batch batch;
    *why = (problem){0};
    TRY(batch_read(&batch, line, &out->pool, why));

    work_reset(w);
    w->budget = INT64_MAX; /* It may have been accepted with a warmer memo. */
    status st = batch_apply(&batch, wd, w, NULL, out, why);
    bool is_skipped = st == STATUS_INVALID;
    TRY(is_skipped ? STATUS_OK : st);
    TRY(footprints_make(out, revision, is_skipped, memory, footprints));
    if (is_skipped) {
        batch_result_release(out);
        batch_result_init(out, wd->edits);
    } else {
        *why = (problem){0};
    }
    return STATUS_OK;
}

void revision_note_skipped(staged_revision *r, int64_t revision, const problem *why)
{
    buffer *out = &r->skipped;
    buffer_printf(out, "%s{\"revision\":%" PRId64, out->size ? "," : "", revision);
    if (out->size < MAX_REASON_BYTES) {
        buffer_text(out, ",\"detail\":");
        document_append(out, json_of_problem(why, STATUS_INVALID));
    }
    buffer_text(out, "}");
}

status journal_parse(const journal_entry *entry, json_t **out)
{
    status st =
        document_parse((const uint8_t *)entry->line, strlen(entry->line), out, &(problem){0});
    return st == STATUS_INVALID ? STATUS_FAILED : st;
}

static int latest_first(const void *left, const void *right)
{
    int64_t a = ((const undo_count *)left)->revision, b = ((const undo_count *)right)->revision;
    return (a < b) - (a > b);
}

bool revision_keeps(const staged_revision *r, int64_t revision, const journal_entry *entry)
{
    size_t count = BUFFER_COUNT(&r->undo_counts, undo_count);
    const undo_count *changed = count ? bsearch(&(undo_count){revision}, r->undo_counts.bytes,
                                                count, sizeof(undo_count), latest_first)
                                      : NULL;
    return (changed ? changed->undone : entry->undone) == 0;
}
