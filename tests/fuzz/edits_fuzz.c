/* A batch of edits, read and then applied to a world that has none. */
#include "core/brushes/batch.h"
#include "core/schema/document.h"
#include "tests/fuzz/fuzz.h"

static status visit_nothing(const edit_source *self, block_range range, block_visitor *visitor,
                            void *context)
{
    (void)self, (void)range, (void)visitor, (void)context;
    return STATUS_OK;
}

static world small_world(void)
{
    static const edit_source no_edits = {visit_nothing};
    static const uint8_t text[] = SMALL_RECIPE;
    static loaded_recipe *r;
    if (!r)
        require(recipe_from_text(text, sizeof text - 1, &r, &(problem){0}) == STATUS_OK,
                "the recipe is valid");
    world wd = recipe_world(r, "1");
    wd.edits = &no_edits;
    return wd;
}

static status apply(const json_t *body, pool *memory, problem *p)
{
    edit_batch batch;
    TRY(batch_read(&batch, body, memory, p));

    world wd = small_world();
    batch_result result;
    batch_result_init(&result, wd.edits);
    status st = batch_apply(&batch, &wd, fuzz_work(), NULL, &result, p);
    if (st == STATUS_OK)
        st = draft_coarsen(&result.draft, fuzz_work());
    FOR_EACH_ITEM (const change, c, &result.changes)
        require(st != STATUS_OK || (isfinite(c->heights.min) && isfinite(c->heights.max)),
                "a change has finite bounds");
    batch_result_release(&result);
    return st;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    json_t *body = NULL;
    pool memory = {0};
    problem p = {0};
    status st = document_parse(bytes, size, &body, &p);
    require_verdict(st == STATUS_OK ? apply(body, &memory, &p) : st, &p);
    pool_release(&memory);
    json_decref(body);
    return 0;
}
