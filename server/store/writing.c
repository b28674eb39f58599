#include "server/store/writing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "config/scalar.h"
#include "server/store/batches.h"

static const field recipe_forms[] = {
    {FIELD(world_request, recipe, OPTIONAL), .schema = &recipe_schema, .raw = true},
    {FIELD(world_request, recipe_name, TEXT)},
};

static const field request_fields[] = {
    {.name = "recipe",
     .type = FIELD_EITHER,
     .item = recipe_forms,
     .required = true,
     .help = "A recipe, or the name of one. The world keeps its own copy"},
    {FIELD(world_request, seed, NAME), .help = "Random if it is left out"},
};

const schema world_request_schema = {SCHEMA(world_request, request_fields)};

/* A world that is about to be made. */
typedef struct {
    saved_world world;
    loaded_recipe *recipe;
    bool seed_is_given;
} proposal;

static status load_own_copy(recipe_book *book, const world_request *asked, loaded_recipe **out,
                            problem *p)
{
    if (asked->recipe) {
        status st = recipe_from_json((json_t *)asked->recipe, out, p);
        if (st == STATUS_INVALID)
            problem_locate(p, "recipe");
        return st;
    }
    loaded_recipe *named;
    status st = recipe_book_find(book, asked->recipe_name, true, &named, p);
    if (st != STATUS_OK)
        return st == STATUS_NOT_FOUND ? STATUS_INVALID : st;
    st = recipe_with_images_inside(named, out, p);
    recipe_release(named);
    return st;
}

static status propose(recipe_book *book, const char *name, const json_t *body, proposal *out,
                      problem *p)
{
    world_request asked = {0};
    *out = (proposal){{.history = random_id()}};
    if (!is_name(name))
        return refuse(
            p, STATUS_INVALID,
            "the name is \"%.80s\", but a saved world's must be 1 to 64 of A-Z a-z 0-9 _ -", name);
    TRY(reader_read(&(reader){{.problem = p}}, &world_request_schema, body, &asked));

    saved_world *w = &out->world;
    w->head.id = w->history;
    snprintf(w->name, sizeof w->name, "%s", name);
    if ((out->seed_is_given = asked.seed[0]))
        memcpy(w->seed, asked.seed, sizeof w->seed);
    else
        snprintf(w->seed, sizeof w->seed, "%016" PRIx64, (uint64_t)random_id());
    return load_own_copy(book, &asked, &out->recipe, p);
}

static status insert_world(store *s, proposal *made, problem *p)
{
    saved_world *w = &made->world;
    if (catalog_count(s->catalog) >= MAX_SAVED_WORLDS)
        return refuse(p, STATUS_CONFLICT, "there are %d saved worlds, which is the most allowed",
                      MAX_SAVED_WORLDS);
    TRY(catalog_reserve(s->catalog));
    char *text = json_dumps(made->recipe->json, JSON_COMPACT);
    if (!text)
        return STATUS_NO_MEMORY;

    database_row(s->writer, "INSERT INTO worlds (name, history, seed, recipe) VALUES (?, ?, ?, ?)",
                 "tltt", w->name, w->history, w->seed, text);
    s->writer->world_id = w->id = sqlite3_last_insert_rowid(s->writer->handle);
    free(text);
    return STATUS_OK;
}

static status check_same(store *s, const proposal *made, problem *p)
{
    snapshot held = {0};
    TRY(store_load(s, s->writer, made->world.name, &held, p));
    bool same_recipe = memcmp(&held.recipe->recipe.fingerprint, &made->recipe->recipe.fingerprint,
                              sizeof(digest)) == 0;
    recipe_release(held.recipe);
    if (same_recipe && (!made->seed_is_given || strcmp(held.world.seed, made->world.seed) == 0))
        return STATUS_OK;
    return refuse(p, STATUS_CONFLICT, "the world \"%s\" exists with another %s", made->world.name,
                  same_recipe ? "seed" : "recipe");
}

static void begin_writing(store *s)
{
    pthread_mutex_lock(&s->write_lock);
    database_begin(s->writer, true);
}

static bool exists(store *s, const char *name)
{
    return catalog_find(s->catalog, name, &(saved_world){0});
}

status store_put(store *s, recipe_book *book, const char *name, const json_t *body, bool *created,
                 problem *p)
{
    proposal made;
    TRY(propose(book, name, body, &made, p));

    begin_writing(s);
    *created = !exists(s, name);
    status st =
        database_end(s->writer, *created ? insert_world(s, &made, p) : check_same(s, &made, p), p);
    if (st == STATUS_OK && *created) {
        store_keep_recipe(s, &made.world, made.recipe);
        catalog_add(s->catalog, &made.world);
    }
    pthread_mutex_unlock(&s->write_lock);
    recipe_release(made.recipe);
    return st;
}

status store_edit(store *s, work *w, const char *name, const json_t *body,
                  const char *idempotency_key, buffer *reply, problem *p)
{
    snapshot snap = {0};
    batch_result result = {.reply = *reply};

    begin_writing(s);
    status st = store_load(s, s->writer, name, &snap, p);
    if (st == STATUS_OK)
        st = batch_record(&snap, w, body, idempotency_key, &result, p);
    if ((st = database_end(s->writer, st, p)) == STATUS_OK)
        catalog_advance(s->catalog, &snap.world, &snap.recipe->recipe, result.changes,
                        result.count);
    pthread_mutex_unlock(&s->write_lock);

    *reply = result.reply;
    pool_release(&result.pool);
    recipe_release(snap.recipe);
    return st;
}

status store_delete(store *s, const char *name, problem *p)
{
    static const char *const deletions[] = {
        "DELETE FROM marks WHERE world = ?", "DELETE FROM blocks WHERE world = ?",
        "DELETE FROM batches WHERE world = ?", "DELETE FROM worlds WHERE id = ?"};
    saved_world w;
    begin_writing(s);
    bool found = catalog_find(s->catalog, name, &w);
    for (size_t k = 0; found && k < COUNT_OF(deletions); k++)
        database_row(s->writer, deletions[k], "l", w.id);

    status st = database_end(s->writer, found ? STATUS_OK : refuse_unknown_world(name, p), p);
    if (st == STATUS_OK)
        catalog_remove(s->catalog, name);
    pthread_mutex_unlock(&s->write_lock);
    return st;
}

static status replay(store *s, work *w, proposal *made, body_source *next, void *context,
                     problem *p)
{
    if (exists(s, made->world.name))
        return refuse(p, STATUS_CONFLICT,
                      "the world \"%s\" exists; delete it, or choose another name",
                      made->world.name);
    TRY(insert_world(s, made, p));

    snapshot snap = {made->world, made->recipe, s->writer};
    for (;;) {
        const json_t *body;
        TRY(next(context, &body, p));
        if (!body)
            return STATUS_OK;

        /* The batch was accepted once, perhaps with a warmer memo. */
        batch_result result = {0};
        work_reset(w);
        w->budget = INT64_MAX;
        status st = database_check(s->writer, batch_record(&snap, w, body, NULL, &result, p), p);
        pool_release(&result.pool);
        buffer_release(&result.reply);
        TRY(st);
        made->world = snap.world;
    }
}

status store_import(store *s, recipe_book *book, work *w, const char *name, body_source *next,
                    void *context, problem *p)
{
    proposal made;
    const json_t *body;
    TRY(next(context, &body, p));
    TRY(propose(book, name, body, &made, p));

    begin_writing(s);
    status st = database_end(s->writer, replay(s, w, &made, next, context, p), p);
    if (st == STATUS_OK)
        catalog_add(s->catalog, &made.world);
    pthread_mutex_unlock(&s->write_lock);
    recipe_release(made.recipe);
    return st;
}
