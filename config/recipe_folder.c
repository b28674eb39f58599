#include "config/recipe_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "config/files.h"
#include "core/schema/scalar.h"

/* Every request for a built-in recipe looks for a file with each of these, so the list is short. */
static const char *const extensions[] = {RECIPE_EXTENSION, ".JSON"};

static bool is_there(const char *path)
{
    return access(path, F_OK) == 0 || errno != ENOENT;
}

bool recipe_folder_find(const char *folder, const char *name, char path[PATH_MAX])
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        snprintf(path, PATH_MAX, "%s/%s%s", folder, name, extensions[i]);
        if (is_there(path))
            return true;
    }
    return false;
}

static size_t stem_length(const char *file)
{
    size_t length = strlen(file);
    return length - MIN(length, RECIPE_EXTENSION_LENGTH);
}

/* Where a file system ignores case, NAME.json is just another way to spell NAME.JSON. */
static bool is_hidden_by(const char *other_path, const char *path)
{
    struct stat own, other;
    return stat(other_path, &other) == 0 && stat(path, &own) == 0 && other.st_ino != own.st_ino;
}

status recipe_folder_check_name(const char *path, problem *p)
{
    const char *file = basename(path), *extension = file + stem_length(file);
    char name[NAME_MAX + 1], preferred[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)stem_length(file), file);
    bool is_preferred = strcmp(extension, extensions[0]) == 0;
    if (!is_name(name) || !(is_preferred || strcmp(extension, extensions[1]) == 0))
        return refuse(p, STATUS_INVALID,
                      "cannot be served under this name: rename it to NAME.json, where NAME is 1 "
                      "to 64 of A-Z a-z 0-9 _ -");
    if (is_preferred)
        return STATUS_OK;

    snprintf(preferred, sizeof preferred, "%.*s%s", (int)(extension - path), path, extensions[0]);
    if (is_hidden_by(preferred, path))
        return refuse(p, STATUS_INVALID, "cannot be served, as %s.json has its name: rename one",
                      name);
    return STATUS_OK;
}

/* Hidden files are what editors and macOS leave behind. */
static int looks_like_recipe(const struct dirent *entry)
{
    const char *file = entry->d_name;
    return file[0] != '.' && strcasecmp(file + stem_length(file), RECIPE_EXTENSION) == 0;
}

static int compare_files(const char *a, const char *b)
{
    size_t a_length = stem_length(a), b_length = stem_length(b);
    int order = memcmp(a, b, MIN(a_length, b_length));
    if (order != 0 || a_length != b_length)
        return order ? order : a_length < b_length ? -1 : 1;
    return strcmp(b, a); /* .json comes first. */
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return compare_files((*a)->d_name, (*b)->d_name);
}

static int compare_with_entry(const void *file, const void *entry)
{
    return compare_files(file, (*(struct dirent *const *)entry)->d_name);
}

status recipe_files_list(recipe_files *out, const char *folder, problem *p)
{
    *out = (recipe_files){0};
    int count = folder ? scandir(folder, &out->entries, looks_like_recipe, compare_entries) : 0;
    if (count >= 0) {
        out->count = (size_t)count;
        return STATUS_OK;
    }
    status st = file_refuse_unreadable(p);
    if (st == STATUS_NOT_FOUND) /* It was removed, and the built-in recipes remain. */
        return STATUS_OK;
    if (st != STATUS_INVALID)
        return st;
    problem_locate(p, "the recipe folder");
    return STATUS_FAILED;
}

void recipe_files_release(recipe_files *files)
{
    while (files->count)
        free(files->entries[--files->count]);
    free(files->entries);
}

const char *recipe_files_at(const recipe_files *files, size_t index)
{
    return files->entries[index]->d_name;
}

bool recipe_files_include(const recipe_files *files, const char *file)
{
    return files->count &&
           bsearch(file, files->entries, files->count, sizeof *files->entries, compare_with_entry);
}
