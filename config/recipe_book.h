/* config/recipe_book.h: recipes by name: the files of a folder, and then the built-in ones.
 *
 * Thread-safe. A file is read again when it, or an image that it names, has changed, and not
 * otherwise, even if it has a mistake. A thread waits only for the recipe that it asks for. */
#pragma once
#include "config/recipe_loading.h"

typedef struct recipe_book recipe_book;

/* `folder` may be NULL, and must outlive the book. Its recipes are kept within max_bytes. */
status recipe_book_create(recipe_book **out, const char *folder, size_t max_bytes, problem *p);
void recipe_book_destroy(recipe_book *book);

/* Gives a new reference. Unless may_wait, it is STATUS_WOULD_BLOCK where files must be read. */
status recipe_book_find(recipe_book *book, const char *name, bool may_wait, loaded_recipe **out,
                        problem *p);

/* A name or an error need not be UTF-8. */
typedef struct {
    const char *name;
    bool built_in;
    const char *description, *error; /* At most one is not NULL. */
} recipe_summary;

typedef status recipe_visitor(const recipe_summary *summary, void *context);

/* Visits the recipes in the order of their names, with the files that cannot be served among them.
 * It reads no image, so a fault inside one shows only once the recipe has been asked for. */
status recipe_book_list(recipe_book *book, recipe_visitor *visit, void *context, problem *p);
