#include "server/store/writing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/random.h"
#include "core/schema/scalar.h"
#include "server/store/batches.h"

/* A world that is about to be made. */
typedef struct {
    store *store;
    saved_world world;
    loaded_recipe *recipe;
    char *recipe_text;
    bool seed_is_given;
} proposal;

static status load_recipe(recipe_book *book, const world_request *asked, loaded_recipe **out,
                          problem *p)
{
    if (!asked->recipe) {
        status st = recipe_book_find(book, asked->recipe_name, true, out, p);
        return st == STATUS_NOT_FOUND ? STATUS_INVALID : st;
    }
    status st = recipe_from_json((json_t *)asked->recipe, out, p);
    if (st == STATUS_INVALID)
        problem_locate(p, "recipe");
    return st;
}

/* Release the proposal whatever the result. */
static status propose(proposal *out, store *s, recipe_book *book, const char *name,
                      const world_request *asked, problem *p)
{
    *out = (proposal){s, {.history = random_id()}};
    if (!is_name(name))
        return refuse(
            p, STATUS_INVALID,
            "the name is \"%.80s\", but a saved world's must be 1 to 64 of A-Z a-z 0-9 _ -", name);

    saved_world *w = &out->world;
    w->head.id = w->history;
    snprintf(w->name, sizeof w->name, "%s", name);
    if ((out->seed_is_given = asked->seed[0]))
        memcpy(w->seed, asked->seed, sizeof w->seed);
    else
        snprintf(w->seed, sizeof w->seed, "%016" PRIx64, (uint64_t)random_id());

    loaded_recipe *given;
    TRY(load_recipe(book, asked, &given, p));
    status st = recipe_with_images_inside(given, &out->recipe, p);
    recipe_release(given);
    TRY(st);
    out->recipe_text = json_dumps(out->recipe->json, JSON_COMPACT);
    return out->recipe_text ? STATUS_OK : STATUS_NO_MEMORY;
}

static void proposal_release(proposal *made)
{
    recipe_release(made->recipe);
    free(made->recipe_text);
}

static status insert_world(void *context, database *db, problem *p)
{
    proposal *made = context;
    saved_world *w = &made->world;
    catalog *known = made->store->catalog;
    if (catalog_find(known, w->name, &(saved_world){0}))
        return refuse(p, STATUS_CONFLICT,
                      "the world \"%s\" exists; delete it, or choose another name", w->name);
    if (catalog_count(known) >= MAX_SAVED_WORLDS)
        return refuse(p, STATUS_CONFLICT, "there are %d saved worlds, which is the most allowed",
                      MAX_SAVED_WORLDS);
    TRY(catalog_reserve(known));

    database_row(db, "INSERT INTO worlds (name, history, seed, recipe) VALUES (?, ?, ?, ?)", "tltt",
                 w->name, w->history, w->seed, made->recipe_text);
    db->world_id = w->id = sqlite3_last_insert_rowid(db->handle);
    return STATUS_OK;
}

static void publish_world(void *context)
{
    proposal *made = context;
    store_keep_recipe(made->store, &made->world, made->recipe);
    catalog_add(made->store->catalog, &made->world);
}

static status check_same(const snapshot *held, const proposal *made, problem *p)
{
    bool same_recipe = memcmp(&held->recipe->recipe.fingerprint, &made->recipe->recipe.fingerprint,
                              sizeof(digest)) == 0;
    if (same_recipe && (!made->seed_is_given || strcmp(held->world.seed, made->world.seed) == 0))
        return STATUS_OK;
    return refuse(p, STATUS_CONFLICT, "the world \"%s\" exists with another %s", made->world.name,
                  same_recipe ? "seed" : "recipe");
}

static status put(proposal *made, saved_world *out, bool *created, problem *p)
{
    snapshot held;
    status st = snapshot_open(&held, made->store, made->world.name, true, p);
    if ((*created = st == STATUS_NOT_FOUND)) {
        *p = (problem){0};
        transaction t = {insert_world, publish_world, made, strlen(made->recipe_text)};
        st = writer_run(&made->store->writer, &t, p);
    } else if (st == STATUS_OK) {
        st = check_same(&held, made, p);
    }
    *out = *created ? made->world : held.world;
    recipe_release(held.recipe);
    return st;
}

status store_put(store *s, recipe_book *book, const char *name, json_t *body, saved_world *out,
                 bool *created, problem *p)
{
    proposal made;
    world_request asked;
    if (!json_object_get(body, "recipe") && json_object_get(body, "layers"))
        return refuse(p, STATUS_INVALID,
                      "the body is a recipe, but must hold one: {\"recipe\": {...}}");
    TRY(world_request_read(body, EXPORT_FORMAT, &asked, p));
    status st = propose(&made, s, book, name, &asked, p);
    if (st == STATUS_OK)
        st = put(&made, out, created, p);
    proposal_release(&made);
    return st;
}

typedef struct {
    catalog *catalog;
    staged_batch batch;
} edit;

/* The unique index on revisions would catch a batch that was staged on an older one. */
static status write_edit(void *context, database *db, problem *p)
{
    (void)p;
    batch_write(&((edit *)context)->batch, db);
    return STATUS_OK;
}

static void publish_edit(void *context)
{
    const edit *e = context;
    catalog_advance(e->catalog, &e->batch.world, e->batch.recipe, &e->batch.result.changes);
}

/* The brushes run on a reader, so other worlds wait only while the result is written. */
status store_edit(store *s, work *w, const char *name, const json_t *body, const editor *who,
                  saved_world *out, buffer *reply, problem *p)
{
    snapshot snap;
    edit e = {s->catalog};
    status st = snapshot_open(&snap, s, name, true, p);
    if (st == STATUS_OK)
        st = snapshot_attach(&snap, s, p);
    if (st == STATUS_OK)
        st = batch_stage(&e.batch, &snap, w, body, who, p);
    st = snapshot_detach(&snap, s, st, p);

    if (st == STATUS_OK && !e.batch.is_repeat)
        st = writer_run(&s->writer,
                        &(transaction){write_edit, publish_edit, &e, batch_bytes(&e.batch)}, p);
    *out = e.batch.world;
    buffer_append(reply, e.batch.reply.bytes, e.batch.reply.size);
    batch_release(&e.batch);
    recipe_release(snap.recipe);
    return st;
}

typedef struct {
    proposal made; /* Comes first, so that this can stand for it. */
    work *work;
    export_reader *from;
} import;

static status replay_batch(snapshot *snap, work *w, const json_t *body, problem *p)
{
    /* The batch was accepted once, perhaps with a warmer memo. */
    work_reset(w);
    w->budget = INT64_MAX;

    staged_batch batch;
    status st = batch_stage(&batch, snap, w, body, &(editor){0}, p);
    if (st == STATUS_OK)
        batch_write(&batch, snap->db);
    snap->world = batch.world;
    batch_release(&batch);
    return database_check(snap->db, st, p);
}

static status replay(void *context, database *db, problem *p)
{
    import *job = context;
    proposal *made = &job->made;
    TRY(insert_world(made, db, p));

    snapshot snap = {made->world, made->recipe, db};
    for (;;) {
        TRY(export_read_batch(job->from, p));
        if (!job->from->batch)
            return STATUS_OK;
        TRY(replay_batch(&snap, job->work, job->from->batch, p));
        made->world = snap.world;
    }
}

status store_import(store *s, recipe_book *book, work *w, const char *name, export_reader *from,
                    problem *p)
{
import job = {.work = w, from };
    TRY(export_read_start(from, p));
    status st = propose(&job.made, s, book, name, &from->start, p);
    if (st == STATUS_OK)
        st = writer_run(&s->writer, &(transaction){replay, publish_world, &job}, p);
    proposal_release(&job.made);
    return st;
}
