#include "config/recipe_book.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config/describe.h"
#include "config/embedded.h"
#include "config/recipe_shelf.h"
#include "config/scalar.h"

#define MAX_BUILT_IN 16

struct recipe_book {
    const char *folder;
    recipe_shelf files;
    pthread_mutex_t reading; /* Held while a file is read, so that a large one is read once. */

    size_t built_in_count;
    struct shelved built_in[MAX_BUILT_IN];
};

/* Whether a file is NAME.json. */
static bool recipe_name_of(const char *file, char name[NAME_SIZE])
{
    size_t length = strlen(file);
    if (length <= 5 || length - 5 >= NAME_SIZE || strcmp(file + length - 5, ".json") != 0)
        return false;
    snprintf(name, NAME_SIZE, "%.*s", (int)(length - 5), file);
    return is_name(name);
}

status recipe_book_create(recipe_book **out, const char *folder, size_t max_bytes, problem *p)
{
    DIR *listing = folder ? opendir(folder) : NULL;
    if (folder && !listing)
        return refuse(p, STATUS_INVALID, "the recipe folder %s cannot be read: %s", folder,
                      strerror(errno));
    if (listing)
        closedir(listing);

    recipe_book *book = *out = calloc(1, sizeof *book);
    if (!book)
        return STATUS_NO_MEMORY;
    book->folder = folder;
    recipe_shelf_init(&book->files, max_bytes);
    pthread_mutex_init(&book->reading, NULL);

    for (const embedded_file *file = built_in_recipes; file->name; file++) {
        struct shelved *entry = &book->built_in[book->built_in_count++];
        recipe_name_of(file->name, entry->key);
        TRY(recipe_from_text(file->start, embedded_size(file), &entry->recipe, p));
        entry->recipe->built_in = true;
    }
    return STATUS_OK;
}

void recipe_book_destroy(recipe_book *book)
{
    if (!book)
        return;
    for (size_t i = 0; i < book->built_in_count; i++)
        recipe_release(book->built_in[i].recipe);
    recipe_shelf_release(&book->files);
    pthread_mutex_destroy(&book->reading);
    free(book);
}

static loaded_recipe *current_file(recipe_book *book, const char *name)
{
    loaded_recipe *r = recipe_shelf_get(&book->files, name);
    if (r && recipe_is_current(r))
        return r;
    recipe_release(r);
    return NULL;
}

static status find_file(recipe_book *book, const char *name, bool may_wait, loaded_recipe **out,
                        problem *p)
{
    if ((*out = current_file(book, name)))
        return STATUS_OK;

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.json", book->folder, name);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return STATUS_NOT_FOUND;
    if (!may_wait)
        return STATUS_WOULD_BLOCK;

    status st = STATUS_OK;
    pthread_mutex_lock(&book->reading);
    if (!(*out = current_file(book, name)) && (st = recipe_from_file(path, out, p)) == STATUS_OK)
        recipe_shelf_put(&book->files, name, *out);
    pthread_mutex_unlock(&book->reading);

    if (st != STATUS_INVALID)
        return st;
    problem_locate(p, strrchr(path, '/') + 1);
    return STATUS_BROKEN;
}

static status refuse_unknown(const recipe_book *book, const char *name, problem *p)
{
    json_t *names = recipe_book_names(book), *known;
    suggestion guess = {.wrong = name};
    size_t i;
    json_array_foreach (names, i, known)
        suggestion_add(&guess, json_string_value(known));
    status st = suggestion_refuse(&guess, p, STATUS_NOT_FOUND, name, "recipe");
    json_decref(names);
    return st;
}

status recipe_book_find(recipe_book *book, const char *name, bool may_wait, loaded_recipe **out,
                        problem *p)
{
    if (book->folder && is_name(name)) {
        status st = find_file(book, name, may_wait, out, p);
        if (st != STATUS_NOT_FOUND)
            return st;
    }
    for (size_t i = 0; i < book->built_in_count; i++)
        if (strcmp(book->built_in[i].key, name) == 0) {
            *out = recipe_retain(book->built_in[i].recipe);
            return STATUS_OK;
        }
    return book->folder && !may_wait ? STATUS_WOULD_BLOCK : refuse_unknown(book, name, p);
}

static void insert_in_order(json_t *names, const char *name)
{
    size_t i = json_array_size(names);
    int order = 1;
    while (i > 0 && (order = strcmp(name, json_string_value(json_array_get(names, i - 1)))) < 0)
        i--;
    if (order != 0)
        json_array_insert_new(names, i, json_string(name));
}

json_t *recipe_book_names(const recipe_book *book)
{
    json_t *names = json_array();
    for (size_t i = 0; i < book->built_in_count; i++)
        insert_in_order(names, book->built_in[i].key);

    DIR *listing = book->folder ? opendir(book->folder) : NULL;
    if (!listing)
        return names;
    char name[NAME_SIZE];
    for (struct dirent *entry; (entry = readdir(listing));)
        if (recipe_name_of(entry->d_name, name))
            insert_in_order(names, name);
    closedir(listing);
    return names;
}
