#include "config/recipe_book.h"

#include <dirent.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/images/formats.h"
#include "config/recipe_cache.h"
#include "config/recipe_file.h"
#include "config/recipe_folder.h"
#include "config/recipe_notes.h"
#include "core/base/embedded.h"
#include "core/schema/describe.h"
#include "core/schema/scalar.h"

/* Says that a thread is loading the recipe of this name. It lies on that thread's stack. */
typedef struct lease {
    struct lease *next;
    const char *name;
} lease;

typedef struct {
    char name[NAME_SIZE];
    const embedded_file *file;
    loaded_recipe *_Atomic recipe; /* NULL until it is asked for, so that commands start quickly. */
} named_recipe;

struct recipe_book {
    const char *folder;
    recipe_cache files;
    recipe_notes notes;

    pthread_mutex_t lock; /* Guards the leases, and is never held while a file is read. */
    pthread_cond_t lease_ended;
    lease *leases;

    size_t built_in_count;
    named_recipe built_in[]; /* In the order of their names. */
};

static void name_of(const char *file, char *name, size_t size)
{
    snprintf(name, size, "%.*s", (int)(strlen(file) - RECIPE_EXTENSION_LENGTH), file);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const named_recipe *)a)->name, ((const named_recipe *)b)->name);
}

status recipe_book_create(recipe_book **out, const char *folder, size_t max_bytes, problem *p)
{
    DIR *listing = folder ? opendir(folder) : NULL;
    if (folder && !listing)
        return refuse(p, STATUS_INVALID, "the recipe folder %s cannot be read: %s", folder,
                      strerror(errno));
    if (listing)
        closedir(listing);

    size_t count = 0;
    while (built_in_recipes[count].name)
        count++;
    recipe_book *book = *out = calloc(1, sizeof *book + count * sizeof *book->built_in);
    if (!book)
        return STATUS_NO_MEMORY;
    book->folder = folder;
    recipe_cache_init(&book->files, max_bytes);
    recipe_notes_init(&book->notes);
    pthread_mutex_init(&book->lock, NULL);
    pthread_cond_init(&book->lease_ended, NULL);

    for (const embedded_file *file = built_in_recipes; file->name; file++) {
        named_recipe *entry = &book->built_in[book->built_in_count++];
        name_of(file->name, entry->name, sizeof entry->name);
        entry->file = file;
    }
    qsort(book->built_in, count, sizeof *book->built_in, compare_names);
    return STATUS_OK;
}

void recipe_book_destroy(recipe_book *book)
{
    if (!book)
        return;
    for (size_t i = 0; i < book->built_in_count; i++)
        recipe_release(book->built_in[i].recipe);
    recipe_cache_release(&book->files);
    recipe_notes_release(&book->notes);
    pthread_mutex_destroy(&book->lock);
    pthread_cond_destroy(&book->lease_ended);
    free(book);
}

/* Two threads may both compile it, and then the first one's stays. */
static status compile_once(named_recipe *entry, problem *p)
{
    loaded_recipe *own, *none = NULL;
    if (entry->recipe)
        return STATUS_OK;
    TRY(recipe_from_text(entry->file->start, embedded_size(entry->file), &own, p));
    own->built_in = true;
    if (!atomic_compare_exchange_strong(&entry->recipe, &none, own))
        recipe_release(own);
    return STATUS_OK;
}

/* What points at the lease on this name, or at NULL if there is none. */
static lease **link_to_lease(recipe_book *book, const char *name)
{
    lease **link = &book->leases;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

static void begin_lease(recipe_book *book, lease *own)
{
    pthread_mutex_lock(&book->lock);
    while (*link_to_lease(book, own->name))
        pthread_cond_wait(&book->lease_ended, &book->lock);
    *link_to_lease(book, own->name) = own;
    pthread_mutex_unlock(&book->lock);
}

static void end_lease(recipe_book *book, lease *own)
{
    pthread_mutex_lock(&book->lock);
    *link_to_lease(book, own->name) = own->next;
    pthread_cond_broadcast(&book->lease_ended);
    pthread_mutex_unlock(&book->lock);
}

/* The outcome of the last load of this file, or STATUS_WOULD_BLOCK if it must be read again. */
static status find_cached(recipe_book *book, const char *name, const char *path,
                          loaded_recipe **out, problem *p)
{
    *out = recipe_cache_get(&book->files, name);
    if (*out && strcmp((*out)->path, path) == 0 && recipe_is_current(*out))
        return STATUS_OK;
    recipe_release(*out);
    *out = NULL;

    recipe_note *note = recipe_notes_get(&book->notes, basename(path));
    status st = note && note->kind == NOTE_LOAD_FAILED ? refuse(p, STATUS_BROKEN, "%s", note->text)
                                                       : STATUS_WOULD_BLOCK;
    recipe_note_release(note);
    return st;
}

static status load(recipe_book *book, const char *name, const char *path, loaded_recipe **out,
                   problem *p)
{
    file_stamps *tried = NULL;
    status st = recipe_file_read(path, image_decode, out, &tried, p);
    if (st == STATUS_OK)
        recipe_cache_put(&book->files, name, *out);
    if (st != STATUS_INVALID) {
        file_stamps_release(tried);
        return st;
    }
    problem_locate(p, basename(path));
    recipe_note_release(
        recipe_notes_put(&book->notes, basename(path), NOTE_LOAD_FAILED, p->detail, tried));
    return STATUS_BROKEN;
}

static status find_file(recipe_book *book, const char *name, bool may_wait, loaded_recipe **out,
                        problem *p)
{
    char path[PATH_MAX];
    if (!recipe_folder_find(book->folder, name, path))
        return STATUS_NOT_FOUND;
    status st = find_cached(book, name, path, out, p);
    if (st != STATUS_WOULD_BLOCK || !may_wait)
        return st;

    lease own = {.name = name};
    begin_lease(book, &own);
    if ((st = find_cached(book, name, path, out, p)) == STATUS_WOULD_BLOCK)
        st = load(book, name, path, out, p);
    end_lease(book, &own);
    return st;
}

/* Files and built-in recipes, merged in the order of their names. */
typedef struct {
    recipe_book *book;
    recipe_files files;
    size_t files_done, built_ins_done;

    char name[NAME_MAX + 1];
    named_recipe *built_in; /* NULL for a file, which has the next two. */
    char path[PATH_MAX];
    problem misnamed; /* Empty if it can be served. */
} walk;

static bool walk_next(walk *w)
{
    named_recipe *built_in = &w->book->built_in[w->built_ins_done];
    bool has_built_in = w->built_ins_done < w->book->built_in_count;
    const char *file =
        w->files_done < w->files.count ? recipe_files_at(&w->files, w->files_done) : NULL;
    if (file)
        name_of(file, w->name, sizeof w->name);
    int order = !file ? 1 : !has_built_in ? -1 : strcmp(w->name, built_in->name);

    w->misnamed.detail[0] = '\0';
    w->built_in = order > 0 && has_built_in ? built_in : NULL;
    if (w->built_in) {
        snprintf(w->name, sizeof w->name, "%s", built_in->name);
        w->built_ins_done++;
    } else if (file) {
        snprintf(w->path, sizeof w->path, "%s/%s", w->book->folder, file);
        w->files_done++;
        if (recipe_folder_check_name(w->path, &w->misnamed) == STATUS_OK) {
            w->built_ins_done += order == 0;
            return true;
        }
        problem_locate(&w->misnamed, file);
        if (is_name(w->name)) /* A valid recipe may have that name, so list the file's. */
            snprintf(w->name, sizeof w->name, "%s", file);
    }
    return w->built_in || file;
}

static status refuse_unknown(recipe_book *book, const char *name, problem *p)
{
    walk w = {book};
    suggestion guess = {.wrong = name};
    char nearest[sizeof w.name];
    TRY(recipe_files_list(&w.files, book->folder, p));
    problem misnamed = {0};
    while (walk_next(&w)) {
        if (!w.misnamed.detail[0])
            suggestion_add(&guess, w.name);
        else if (strcmp(w.name, name) == 0)
            misnamed = w.misnamed;
        if (guess.nearest == w.name) /* The next step would write over it. */
            guess.nearest = memcpy(nearest, w.name, sizeof nearest);
    }
    recipe_files_release(&w.files);
    suggestion_refuse(&guess, p, STATUS_NOT_FOUND, name, "recipe");
    if (misnamed.detail[0])
        *p = misnamed;
    if (!book->folder) {
        problem unknown = *p;
        refuse(p, STATUS_NOT_FOUND, "%.600s; recipe files need --recipes FOLDER", unknown.detail);
    }
    return STATUS_NOT_FOUND;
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
        if (strcmp(book->built_in[i].name, name) == 0) {
            TRY(compile_once(&book->built_in[i], p));
            *out = recipe_retain(book->built_in[i].recipe);
            return STATUS_OK;
        }
    return book->folder && !may_wait ? STATUS_WOULD_BLOCK : refuse_unknown(book, name, p);
}

/* Reads a recipe without its images, unless there is a note on it already. */
static status note_on(recipe_book *book, const char *path, recipe_note **out, problem *p)
{
    const char *file = basename(path);
    if ((*out = recipe_notes_get(&book->notes, file)))
        return STATUS_OK;

    loaded_recipe *r;
    file_stamps *tried;
    problem fault = {0};
    status st = recipe_file_read(path, NULL, &r, &tried, &fault);
    if (st == STATUS_OK) {
        *out = recipe_notes_put(&book->notes, file, NOTE_VALID, r->recipe.description, r->sources);
        r->sources = NULL;
        recipe_release(r);
    } else if (st == STATUS_INVALID || st == STATUS_NOT_FOUND) {
        problem_locate(&fault, file);
        *out = recipe_notes_put(&book->notes, file, NOTE_INVALID, fault.detail, tried);
    } else {
        file_stamps_release(tried);
        *p = fault;
        return st;
    }
    return *out ? STATUS_OK : STATUS_NO_MEMORY;
}

static status summarise(recipe_book *book, walk *w, recipe_visitor *visit, void *context,
                        problem *p)
{
    if (w->built_in) {
        TRY(compile_once(w->built_in, p));
        const loaded_recipe *r = w->built_in->recipe;
        return visit(&(recipe_summary){w->name, true, r->recipe.description}, context);
    }
    if (w->misnamed.detail[0])
        return visit(&(recipe_summary){w->name, .error = w->misnamed.detail}, context);

    recipe_note *note;
    recipe_summary summary = {w->name};
    TRY(note_on(book, w->path, &note, p));
    *(note->kind == NOTE_VALID ? &summary.description : &summary.error) = note->text;
    status st = visit(&summary, context);
    recipe_note_release(note);
    return st;
}

static bool is_listed(const char *file, const void *files)
{
    return recipe_files_include(files, file);
}

status recipe_book_list(recipe_book *book, recipe_visitor *visit, void *context, problem *p)
{
    walk w = {book};
    TRY(recipe_files_list(&w.files, book->folder, p));
    recipe_notes_prune(&book->notes, is_listed, &w.files);
    status st = STATUS_OK;
    while (st == STATUS_OK && walk_next(&w))
        st = summarise(book, &w, visit, context, p);
    recipe_files_release(&w.files);
    return st;
}
