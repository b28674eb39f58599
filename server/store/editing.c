/* A revision is worked out before its transaction, so in worlds.db others wait only while it is
 * written. */
#include "server/store/editing.h"

#include <stdlib.h>
#include <string.h>

#include "config/random.h"
#include "core/history/lines.h"
#include "core/history/sweep.h"
#include "core/history/undo.h"
#include "core/products/formats/revision_json.h"
#include "server/store/making.h"
#include "server/store/rebuilding.h"
#include "server/store/rows.h"
#include "server/store/stored_journal.h"
#include "server/store/worlds.h"

typedef struct {
    edit_request *asked;
    world_lock lock;
    snapshot snap;
    stored_journal journal;
    staged_revision staged;
    revision_record record;
    char *request;
    buffer flipped; /* The revisions that an undo takes back or restores. */
    saved_world after;
    bool is_repeat; /* Its key was seen before. It has only that reply, and nothing to write. */

    /* These two are set only if it rebuilds the world. */
    int64_t edition_id;
    recipe_copy recipe;
} revising;

static status begin_revising(revising *r, edit_request *asked)
{
    *r = (revising){asked, .record = {.idempotency_key = asked->who.idempotency_key}};
    TRY(world_lock_take(&r->lock, asked->store, asked->name, asked->who.wait_ms, asked->problem));
    TRY(world_lock_snapshot(&r->lock, asked->name, &r->snap, asked->problem));
    asked->history = r->snap.world.history;
    r->after = r->snap.world;
    r->journal = stored_journal_of(r->snap.db, &r->snap.world);

    world wd = recipe_world(r->snap.recipe, r->snap.world.seed);
    wd.edits = &r->snap.db->blocks;
    revision_init(&r->staged, &r->journal.journal, &wd, asked->work, asked->problem);
    return STATUS_OK;
}

static status detach(revising *r, status st)
{
    return snapshot_detach(&r->snap, r->asked->store, st, r->asked->problem);
}

static status end_revising(revising *r, status st)
{
    st = detach(r, st);
    if (st == STATUS_OK)
        buffer_append(r->asked->reply, r->record.reply.bytes, r->record.reply.size);
    if (r->edition_id && st != STATUS_OK)
        rebuild_end(&r->lock, r->edition_id);
    world_lock_release(&r->lock);
    r->asked->leaves_garbage |= r->edition_id != 0;

    revision_release(&r->staged);
    buffer_release(&r->flipped);
    buffer_release(&r->record.entries);
    buffer_release(&r->record.reply);
    recipe_copy_release(&r->recipe);
    recipe_release(r->snap.recipe);
    free(r->request);
    return st;
}

/* If the idempotency key was used before, it must have been for the same request, and that reply is
 * given again. Takes over `request`, which is from malloc. */
static status check_for_repeat(revising *r, char *request)
{
    if (!(r->record.request = r->request = request))
        return STATUS_NO_MEMORY;
    sql_row *earlier = database_row(r->snap.db,
                                    "SELECT reply, coalesce(request, body) FROM batches WHERE "
                                    "world = ? AND idempotency_key = ?",
                                    "lt", r->snap.world.id, r->record.idempotency_key);
    if (!(r->is_repeat = earlier))
        return r->snap.db->failure;
    if (strcmp(column_text(earlier, 1), request) != 0)
        return refuse(r->asked->problem, STATUS_CONFLICT,
                      "this Idempotency-Key was used for other edits; a new batch needs a new key");
    buffer_text(&r->record.reply, column_text(earlier, 0));
    return buffer_status(&r->record.reply);
}

static status check_for_repeated_body(revising *r)
{
    return r->record.idempotency_key ? check_for_repeat(r, export_batch_text(r->asked->body))
                                     : STATUS_OK;
}

static bool is_new_revision(const revising *r)
{
    return r->after.head.revision > r->snap.world.head.revision;
}

/* The unique index on revisions would catch one that was staged on an older one. */
static status write_revision(void *context, database *db, problem *p)
{
    revising *r = context;
    const staged_revision *staged = &r->staged;
    const world_token *token = r->asked->who.token;
    if (token &&
        !database_row(db, "SELECT 1 FROM tokens WHERE world = ? AND id = ? AND expires_ms > ?",
                      "ltl", r->after.id, token->id, unix_ms()))
        return refuse_ended_token(p);

    db->edition_id = r->after.edition.id;
    if (r->edition_id)
        rebuild_adopt(db, &r->after, r->snap.world.edition.id);
    if (r->recipe.text)
        database_do(db, "UPDATE worlds SET recipe = ? WHERE id = ?", "tl", r->recipe.text,
                    r->after.id);
    if (!is_new_revision(r))
        return STATUS_OK;
    rows_write_revision(db, &r->after, staged, &r->record);
    rows_write_footprints(db, &staged->footprints);
    TRY(rows_write_marks(db, &r->after, staged->world.recipe, &staged->result.changes));
    return rows_write_blocks(db, &staged->result.draft);
}

static void publish_revision(void *context)
{
    revising *r = context;
    if (r->recipe.loaded)
        world_cache_recipe(&r->asked->store->recipes, &r->after, r->recipe.loaded);
    catalog_advance(r->asked->store->catalog, &r->after, r->staged.world.recipe,
                    &r->staged.result.changes);
}

static status commit(revising *r)
{
    /* Blocks take at most their own size, and a quarter is for indexes and pages that are not full.
     */
    const staged_revision *staged = &r->staged;
    size_t bytes = staged->result.draft.pool.bytes + staged->pool.bytes + r->record.entries.size +
                   (staged->line ? strlen(staged->line) : 0) +
                   (r->recipe.text ? strlen(r->recipe.text) : 0);
    transaction t = {write_revision, publish_revision, r, bytes + bytes / 4};
    TRY(detach(r, STATUS_OK));
    return world_lock_write(&r->lock, &t, r->asked->problem);
}

static status commit_revision(revising *r)
{
    r->record.time_ms = unix_ms();
    if (r->request && strcmp(r->request, r->staged.line) == 0)
        r->record.request = NULL;

    r->after.head = (batch_stamp){r->staged.number, random_id()};
    if (r->edition_id)
        r->after.edition.base = r->after.head;
    buffer_text(&r->record.reply, "{");
    TRY(revision_json_write(&r->staged, &r->record.reply, &r->record.entries));
    buffer_text(&r->record.reply, "}\n");
    TRY(buffer_status(&r->record.reply));
    return commit(r);
}

static status edit(revising *r)
{
    const edit_request *asked = r->asked;
    TRY(check_for_repeated_body(r));
    if (r->is_repeat)
        return STATUS_OK;
    const world_token *token = asked->who.token;
    TRY(revision_edit(&r->staged, asked->body, token ? token->author : NULL,
                      token ? &token->limits : NULL));
    TRY(draft_coarsen(&r->staged.result.draft, asked->work));
    return commit_revision(r);
}

static status revise(edit_request *asked, status (*make_revision)(revising *r))
{
    revising r;
    status st = begin_revising(&r, asked);
    return end_revising(&r, st == STATUS_OK ? make_revision(&r) : st);
}

status store_edit(edit_request *asked)
{
    return revise(asked, edit);
}

static status rebuild(revising *r)
{
    TRY(detach(r, STATUS_OK));
    TRY(rebuild_run(&r->lock, &r->snap.world, &r->staged, &r->edition_id));
    r->after.edition.id = r->edition_id;
    r->after.edition.last_untracked = 0;
    return STATUS_OK;
}

/* For a revision that may change any place. */
static status commit_rebuilt(revising *r)
{
    TRY(rebuild(r));
    interval before = r->snap.recipe->recipe.range, after = r->staged.world.recipe->range;
    change everywhere = {.heights = {MIN(before.min, after.min), MAX(before.max, after.max)},
                         .is_everywhere = true};
    for (everywhere.target = TARGET_SURFACE; everywhere.target <= TARGET_VOLUME;
         everywhere.target++)
        buffer_append(&r->staged.result.changes, &everywhere, sizeof everywhere);
    TRY(buffer_status(&r->staged.result.changes));
    return commit_revision(r);
}

/* An undo that is too large for memory falls back on replaying all. */
static status commit_undo(revising *r, const buffer *flipped)
{
    staged_revision *staged = &r->staged;
    status st = sweep_run(staged, flipped);
    staged->work->budget = INT64_MAX;
    if (st == STATUS_OK)
        st = draft_coarsen(&staged->result.draft, staged->work);
    if (st != STATUS_TOO_COSTLY)
        return st == STATUS_OK ? commit_revision(r) : st;

    batch_result_release(&staged->result);
    batch_result_init(&staged->result, NULL);
    staged->footprints.size = staged->skipped.size = 0;
    *staged->problem = (problem){0};
    return commit_rebuilt(r);
}

/* An undo needs footprints, which batches from format 1 lack. If it reaches one of those, this only
 * rebuilds the world unchanged, which gives them all footprints, and returns STATUS_OUTDATED so
 * that the caller tries again. */
static status undo(revising *r)
{
    buffer *flipped = &r->flipped;
    TRY(check_for_repeated_body(r));
    if (r->is_repeat)
        return STATUS_OK;
    const world_token *token = r->asked->who.token;
    TRY(undo_resolve(&r->staged, r->asked->body, token ? token->author : NULL, flipped));

    size_t count = BUFFER_COUNT(flipped, int64_t);
    if (!count || ((int64_t *)flipped->bytes)[count - 1] > r->journal.journal.last_untracked)
        return commit_undo(r, flipped);
    r->staged.undo_counts.size = 0;
    TRY(rebuild(r));
    TRY(commit(r));
    return STATUS_OUTDATED;
}

status store_undo(edit_request *asked)
{
    status st;
    do
        st = revise(asked, undo);
    while (st == STATUS_OUTDATED);
    return st;
}

static status check_grid(const recipe *old, const recipe *now, problem *p)
{
    if (old->spacing == now->spacing && old->tile_size == now->tile_size)
        return STATUS_OK;
    return refuse(
        p, STATUS_CONFLICT,
        "the recipe has a spacing of %g and a tile_size of %d, but the world's grid cannot "
        "change from %g and %d; put the recipe in the first line of an export, and import that as "
        "a new world",
        now->spacing, now->tile_size, old->spacing, old->tile_size);
}

/* Elsewhere PATCH often merges. A few keys are a valid recipe too, and would flatten the world. */
static status check_is_whole(const recipe *old, const loaded_recipe *now, problem *p)
{
    if (!old->layers.count || json_object_get(now->json, "layers"))
        return STATUS_OK;
    return refuse(p, STATUS_INVALID,
                  "the recipe has no layers, and nothing is merged with the old one; send a whole "
                  "recipe, with \"layers\": [] if you mean a plane");
}

static status change_recipe(revising *r)
{
    const edit_request *asked = r->asked;
    TRY(recipe_copy_read(&r->recipe, asked->recipes, asked->body, asked->problem));
    char spelling[DIGEST_TEXT_SIZE];
    digest_print(r->recipe.loaded->spelling, spelling);
    TRY(check_for_repeat(r, strdup(spelling)));
    if (r->is_repeat)
        return STATUS_OK;
    TRY(check_is_whole(&r->snap.recipe->recipe, r->recipe.loaded, asked->problem));
    TRY(check_grid(&r->snap.recipe->recipe, &r->recipe.loaded->recipe, asked->problem));

    if (!(r->staged.line = strdup(RECIPE_CHANGED)))
        return STATUS_NO_MEMORY;
    r->staged.replays = true;
    r->staged.world = recipe_world(r->recipe.loaded, r->snap.world.seed);
    r->after.edition.recipe_revision = r->staged.number;
    return commit_rebuilt(r);
}

status store_change_recipe(edit_request *asked)
{
    return revise(asked, change_recipe);
}
