#include "server/store/making.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/random.h"
#include "core/history/lines.h"
#include "core/products/formats/revision_json.h"
#include "core/schema/reader.h"
#include "core/schema/scalar.h"
#include "server/store/bulk.h"
#include "server/store/rows.h"
#include "server/store/stored_journal.h"
#include "server/store/worlds.h"
#include "server/store/writing.h"

/* A world that is about to be made. */
typedef struct {
    store *store;
    saved_world world;
    recipe_copy recipe;
    bool seed_is_given;
    world_lock lock;
} new_world;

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

static status copy_recipe(recipe_copy *out, recipe_book *book, const world_request *asked,
                          problem *p)
{
    loaded_recipe *given;
    TRY(load_recipe(book, asked, &given, p));
    status st = recipe_with_images_inside(given, &out->loaded, p);
    recipe_release(given);
    TRY(st);
    out->text = json_dumps(out->loaded->json, JSON_COMPACT);
    return out->text ? STATUS_OK : STATUS_NO_MEMORY;
}

static status check_holds_recipe(const json_t *body, problem *p)
{
    if (json_object_get(body, "recipe") || !json_object_get(body, "layers"))
        return STATUS_OK;
    return refuse(p, STATUS_INVALID,
                  "the body is a recipe, but must hold one: {\"recipe\": {...}}");
}

status recipe_copy_read(recipe_copy *out, recipe_book *book, const json_t *body, problem *p)
{
    world_request asked = {0};
    *out = (recipe_copy){0};
    TRY(check_holds_recipe(body, p));
    TRY(reader_read(&(reader){{.problem = p}}, &recipe_change_schema, body, &asked));
    return copy_recipe(out, book, &asked, p);
}

void recipe_copy_release(recipe_copy *copy)
{
    recipe_release(copy->loaded);
    free(copy->text);
}

/* Takes the lock of its name. Release it whatever the result. */
static status new_world_init(new_world *out, store *s, recipe_book *book, const char *name,
                             const world_request *asked, problem *p)
{
    *out = (new_world){s, {.history = random_id()}};
    if (!is_name(name))
        return refuse(
            p, STATUS_INVALID,
            "the name is \"%.80s\", but a saved world's must be 1 to 64 of A-Z a-z 0-9 _ -", name);

    saved_world *w = &out->world;
    w->head.id = w->edition.base.id = w->history;
    snprintf(w->name, sizeof w->name, "%s", name);
    if ((out->seed_is_given = asked->seed[0]))
        memcpy(w->seed, asked->seed, sizeof w->seed);
    else
        snprintf(w->seed, sizeof w->seed, "%016" PRIx64, (uint64_t)random_id());

    TRY(copy_recipe(&out->recipe, book, asked, p));
    return world_lock_take(&out->lock, s, name, 0, p);
}

static void new_world_release(new_world *made)
{
    world_lock_release(&made->lock);
    recipe_copy_release(&made->recipe);
}

static status insert_world(void *context, database *db, problem *p)
{
    new_world *made = context;
    saved_world *w = &made->world;
    catalog *known = made->store->catalog;
    if (database_row(db, "SELECT 1 FROM worlds WHERE name = ?", "t", w->name))
        return refuse(p, STATUS_CONFLICT,
                      "the world \"%s\" exists; delete it, or choose another name", w->name);
    int64_t count = db->driver->is_remote ? database_integer(db, "SELECT count(*) FROM worlds", "")
                                          : (int64_t)catalog_count(known);
    if (count >= MAX_SAVED_WORLDS)
        return refuse(p, STATUS_CONFLICT, "there are %d saved worlds, which is the most allowed",
                      MAX_SAVED_WORLDS);
    if (!db->driver->is_remote)
        TRY(catalog_reserve(known));

    sql_row *row = database_row(
        db, "INSERT INTO worlds (name, history, seed, recipe) VALUES (?, ?, ?, ?) RETURNING id",
        "tltt", w->name, w->history, w->seed, made->recipe.text);
    db->edition_id = w->edition.id = w->id = column_integer(row, 0);
    return db->failure;
}

static void publish_world(void *context)
{
    new_world *made = context;
    world_cache_recipe(&made->store->recipes, &made->world, made->recipe.loaded);
    catalog_put(made->store->catalog, &made->world);
}

static status check_same(const snapshot *held, const new_world *made, problem *p)
{
    bool same_recipe =
        digest_equal(held->recipe->recipe.fingerprint, made->recipe.loaded->recipe.fingerprint);
    if (same_recipe && (!made->seed_is_given || strcmp(held->world.seed, made->world.seed) == 0))
        return STATUS_OK;
    return refuse(p, STATUS_CONFLICT, "the world \"%s\" exists with another %s", made->world.name,
                  same_recipe ? "seed" : "recipe");
}

static status put(new_world *made, saved_world *out, bool *created, problem *p)
{
    snapshot held;
    status st = world_lock_snapshot(&made->lock, made->world.name, &held, p);
    st = snapshot_detach(&held, made->store, st, p);
    if ((*created = st == STATUS_NOT_FOUND)) {
        *p = (problem){0};
        transaction t = {insert_world, publish_world, made, strlen(made->recipe.text)};
        st = world_lock_write(&made->lock, &t, p);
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
    new_world made;
    world_request asked;
    TRY(check_holds_recipe(body, p));
    TRY(world_request_read(body, EXPORT_FORMAT, &asked, p));
    status st = new_world_init(&made, s, book, name, &asked, p);
    if (st == STATUS_OK)
        st = put(&made, out, created, p);
    new_world_release(&made);
    return st;
}

typedef struct {
    new_world made; /* Comes first, so that this can stand for it. */
    work *work;
    export_reader *from;
    draft gathered;
    revision_record record;
} importing;

/* It needs no marks, as nobody has seen an earlier revision of this history. */
static status import_line(importing *job, database *db, problem *p)
{
    saved_world *w = &job->made.world;
    stored_journal past = stored_journal_of(db, w);
    world wd = recipe_world(job->made.recipe.loaded, w->seed);
    wd.edits = &job->gathered.source;
    staged_revision r;
    revision_init(&r, &past.journal, &wd, job->work, p);

    job->record.entries.size = 0;
    status st = revision_import(&r, job->from->batch, w->edition.recipe_revision);
    if (st == STATUS_OK)
        st = revision_json_write(&r, NULL, &job->record.entries);
    if (st == STATUS_OK) {
        w->head =
            (batch_stamp){r.number, (int64_t)hash_with((uint64_t)w->history, (uint64_t)r.number)};
        rows_write_revision(db, w, &r, &job->record);
        rows_write_footprints(db, &r.footprints);
        st = bulk_add(&job->gathered, &r.result.draft, db, job->work);
    }
    revision_release(&r);
    return st;
}

static status import_lines(void *context, database *db, problem *p)
{
    importing *job = context;
    saved_world *w = &job->made.world;
    TRY(insert_world(&job->made, db, p));
    w->edition.recipe_revision = job->from->start.export.recipe_revision;
    if (w->edition.recipe_revision)
        rows_write_edition(db, w);

    bulk_init(&job->gathered, db);
    for (;;) {
        TRY(export_read_batch(job->from, p));
        if (!job->from->batch)
            return bulk_write(&job->gathered, db, job->work);
        TRY(import_line(job, db, p));
    }
}

status store_import(store *s, recipe_book *book, work *w, const char *name, export_reader *from,
                    problem *p)
{
    importing job = {.work = w, from};
    TRY(export_read_start(from, p));
    status st = new_world_init(&job.made, s, book, name, &from->start, p);
    if (st == STATUS_OK)
        st = world_lock_write(&job.made.lock, &(transaction){import_lines, publish_world, &job}, p);
    draft_release(&job.gathered);
    buffer_release(&job.record.entries);
    new_world_release(&job.made);
    return st;
}
