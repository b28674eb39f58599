/* core/library/exports.c: a world as an export, and from one. */
#include <stdlib.h>
#include <string.h>

#include "core/base/host_state.h"
#include "core/library/editing.h"
#include "core/library/opening.h"
#include "core/library/results.h"
#include "core/products/product.h"
#include "core/recipe/export.h"

static status write_export(terraind_world *h, buffer *out, problem *p)
{
    TRY(handle_refuse_replica(h, "export", p));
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
        TRY(handle_revise(*out, REVISION_IMPORT, r->batch, NULL,
                          p)); /* No other thread knows it yet. */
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
