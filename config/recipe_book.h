/* config/recipe_book.h: recipes by name: the files of a folder, and then the built-in ones.
 *
 * Thread-safe. A file is read again when it, or an image that it names, has changed. */
#pragma once
#include "config/loaded_recipe.h"

typedef struct recipe_book recipe_book;

/* `folder` may be NULL, and must outlive the book. Its recipes are kept within max_bytes. */
status recipe_book_create(recipe_book **out, const char *folder, size_t max_bytes, problem *p);
void recipe_book_destroy(recipe_book *book);

/* Gives a new reference. Unless may_wait, it is STATUS_WOULD_BLOCK where files must be read. */
status recipe_book_find(recipe_book *book, const char *name, bool may_wait, loaded_recipe **out,
                        problem *p);

/* A new array of the names, in order. Reads the folder. */
json_t *recipe_book_names(const recipe_book *book);
