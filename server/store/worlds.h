/* server/store/worlds.h: a saved world's row, and its recipe. */
#pragma once
#include "config/recipe_cache.h"
#include "server/store/catalog.h"
#include "server/store/sql/database.h"

/* The columns that world_from_row reads. More may follow, and then FROM_WORLDS. */
#define WORLD_COLUMNS                                                                       \
    "SELECT w.id, name, history, seed, coalesce(b.revision, 0), coalesce(b.id, history),"   \
    " coalesce(e.id, w.id), recipe_revision, base_revision, coalesce(base_batch, history)," \
    " last_untracked"
#define WORLD_COLUMN_COUNT 11
#define FROM_WORLDS                                                                               \
    " FROM worlds w LEFT JOIN editions e ON e.world = w.id LEFT JOIN batches b ON b.world = w.id" \
    " AND b.revision = (SELECT max(revision) FROM batches WHERE world = w.id)"

saved_world world_from_row(sql_row *row);

/* STATUS_NOT_FOUND if there is none, which a failed connection says too. */
status world_find(database *db, const char *name, saved_world *out, problem *p);

status refuse_unknown_world(const char *name, problem *p);

/* These give a new reference. The first gives NULL unless the cache has it. */
loaded_recipe *world_cached_recipe(recipe_cache *cache, const saved_world *w);
status world_load_recipe(recipe_cache *cache, database *db, const saved_world *w,
                         loaded_recipe **out, problem *p);

void world_cache_recipe(recipe_cache *cache, const saved_world *w, loaded_recipe *r);
