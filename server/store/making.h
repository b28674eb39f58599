/* server/store/making.h: making saved worlds. STATUS_OK means on the disk.
 *
 * Different worlds may be made at once, but one name by only one thread at a time. */
#pragma once
#include "config/recipe_book.h"
#include "core/recipe/export.h"
#include "server/store/store.h"

/* STATUS_CONFLICT if the name is another world's. `created` is false if the very same one exists.
 */
status store_put(store *s, recipe_book *book, const char *name, json_t *body, saved_world *out,
                 bool *created, problem *p);

/* Makes a new world from all of an export, or nothing. */
status store_import(store *s, recipe_book *book, work *w, const char *name, export_reader *from,
                    problem *p);

/* A world's own copy of a recipe, with its images inside. */
typedef struct {
    loaded_recipe *loaded;
    char *text;
} recipe_copy;

/* From a body of recipe_change_schema. Release *out whatever the result. */
status recipe_copy_read(recipe_copy *out, recipe_book *book, const json_t *body, problem *p);
void recipe_copy_release(recipe_copy *copy);
