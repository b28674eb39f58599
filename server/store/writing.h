/* server/store/writing.h: making and editing saved worlds. STATUS_OK means on the disk.
 *
 * Different worlds may be changed at once, but one name by only one thread at a time. */
#pragma once
#include "config/recipe_book.h"
#include "core/base/buffer.h"
#include "server/store/batches.h"

/* STATUS_CONFLICT if the name is another world's. `created` is false if it exists just so. */
status store_put(store *s, recipe_book *book, const char *name, json_t *body, saved_world *out,
                 bool *created, problem *p);

/* Appends {"revision", "bounds"}. A batch whose key was used before gets that reply again. */
status store_edit(store *s, work *w, const char *name, const json_t *body, const editor *who,
                  saved_world *out, buffer *reply, problem *p);

/* Makes a new world from all of an export, or nothing. */
status store_import(store *s, recipe_book *book, work *w, const char *name, export_reader *from,
                    problem *p);
