#include "server/store/worlds.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/recipe/export.h"
#include "core/schema/document.h"
#include "core/schema/scalar.h"

saved_world world_from_row(sql_row *row)
{
    saved_world w = {.id = column_integer(row, 0),
                     .history = column_integer(row, 2),
                     .head = {column_integer(row, 4), column_integer(row, 5)},
                     .edition = {column_integer(row, 6),
                                 column_integer(row, 7),
                                 {column_integer(row, 8), column_integer(row, 9)},
                                 column_integer(row, 10)}};
    snprintf(w.name, sizeof w.name, "%s", column_text(row, 1));
    snprintf(w.seed, sizeof w.seed, "%s", column_text(row, 3));
    return w;
}

status refuse_unknown_world(const char *name, problem *p)
{
    return refuse(
        p, STATUS_NOT_FOUND,
        "there is no saved world \"%.64s\"; a seed world is RECIPE:SEED, such as earth:42", name);
}

status world_find(database *db, const char *name, saved_world *out, problem *p)
{
    sql_row *row = is_name(name)
                       ? database_row(db, WORLD_COLUMNS FROM_WORLDS " WHERE name = ?", "t", name)
                       : NULL;
    if (!row)
        return refuse_unknown_world(name, p);
    *out = world_from_row(row);
    return STATUS_OK;
}

typedef struct {
    char text[34];
} recipe_key;

static recipe_key key_of(const saved_world *w)
{
    recipe_key key;
    snprintf(key.text, sizeof key.text, "%" PRIx64 "-%" PRIx64, (uint64_t)w->history,
             (uint64_t)w->edition.recipe_revision);
    return key;
}

void world_cache_recipe(recipe_cache *cache, const saved_world *w, loaded_recipe *r)
{
    recipe_cache_put(cache, key_of(w).text, r);
}

loaded_recipe *world_cached_recipe(recipe_cache *cache, const saved_world *w)
{
    return recipe_cache_get(cache, key_of(w).text);
}

/* The file is of an older format only if this store cannot write. */
status world_load_recipe(recipe_cache *cache, database *db, const saved_world *w,
                         loaded_recipe **out, problem *p)
{
    if ((*out = world_cached_recipe(cache, w)))
        return STATUS_OK;
    sql_row *row = database_row(db, "SELECT recipe FROM worlds WHERE id = ?", "l", w->id);
    sql_value text = column_value(row, 0, SQL_TEXT);
    json_t *stored = NULL;
    status st = document_parse(text.bytes, text.size, &stored, p);
    row_forget(row);

    if (st == STATUS_OK)
        st = export_upgrade_recipe(db->format, stored, &(bool){0}, p);
    if (st == STATUS_OK)
        st = recipe_from_json(stored, out, p);
    json_decref(stored);
    if (st == STATUS_OK)
        world_cache_recipe(cache, w, *out);
    if (st == STATUS_INVALID) {
        problem cause = *p;
        st = refuse(p, STATUS_FAILED,
                    "%s is damaged, or from a newer terraind: a recipe in it: %.600s",
                    db->driver->name, cause.detail);
    }
    return st;
}
