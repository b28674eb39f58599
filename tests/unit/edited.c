#include "tests/unit/edited.h"

#include <stdio.h>
#include <string.h>

#include "core/brushes/batch.h"

typedef struct {
    world world;
    batch_result result;
    json_t *json;
    problem problem;
} revision;

static void release_revision(void *thing)
{
    revision *r = thing;
    batch_result_release(&r->result);
    json_decref(r->json);
    free(r);
}

static revision *new_revision(int copies, const char *edits)
{
    char text[2000];
    snprintf(text, sizeof text, "[%s]", edits);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *once = json_loads(text, 0, NULL), *all = json_array();
    assert_that(once, "%s is not JSON", text);
    while (copies--)
        json_array_extend(all, once);
    json_decref(once);

    revision *r = until_test_ends(calloc(1, sizeof *r), release_revision);
    r->json = json_pack("{so}", "edits", all);
    return r;
}

static status apply(revision *r, const world *wd)
{
    edit_batch batch;
    batch_result_init(&r->result, wd->edits);
    r->world = (world){wd->recipe, wd->seed, &r->result.draft.source};
    TRY(batch_read(&batch, r->json, &r->result.pool, &r->problem));
    TRY(batch_apply(&batch, wd, test_work(), NULL, &r->result, &r->problem));
    return draft_coarsen(&r->result.draft, test_work());
}

const batch_result *result_of(const world *wd)
{
    return &((const revision *)wd)->result;
}

const world *edited(const world *wd, int copies, const char *edits, ...)
{
    char text[1000];
    va_list arguments;
    va_start(arguments, edits);
    vsnprintf(text, sizeof text, edits, arguments);
    va_end(arguments);

    revision *r = new_revision(copies, text);
    status st = apply(r, wd);
    assert_that(st == STATUS_OK, "%s fails with status %d: %s", text, st, r->problem.detail);
    return &r->world;
}

void assert_edit_refused(const world *wd, const char *edit, const char *words)
{
    revision *r = new_revision(1, edit);
    assert_that(apply(r, wd) == STATUS_INVALID, "%s is not refused", edit);
    assert_that(strstr(r->problem.detail, words), "\"%s\" lacks \"%s\"", r->problem.detail, words);
}
