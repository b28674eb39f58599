#include "core/history/lines.h"

#include <string.h>

#include "core/history/sweep.h"
#include "core/history/undo.h"

status revision_undo(staged_revision *r, const json_t *body)
{
    buffer flipped = {0};
    r->result.draft.max_bytes = SIZE_MAX;
    status st = undo_resolve(r, body, NULL, &flipped);
    if (st == STATUS_OK)
        st = sweep_run(r, &flipped);
    buffer_release(&flipped);
    return st;
}

status revision_import(staged_revision *r, const json_t *line, int64_t recipe_revision)
{
    if (json_object_get(line, "revisions")) {
        status st = revision_undo(r, line);
        return st == STATUS_CONFLICT ? STATUS_INVALID : st;
    }
    TRY(revision_set_line(r, line));
    if (strcmp(r->line, RECIPE_CHANGED) == 0)
        return STATUS_OK;

    TRY(batch_replay(&r->result, line, r->number, &r->world, r->work, &r->pool, &r->footprints,
                     r->problem));
    if (r->problem->detail[0] && r->number >= recipe_revision)
        return STATUS_INVALID;
    *r->problem = (problem){0};
    return STATUS_OK;
}
