/* server/commands/unfinished_file.h: a file that gets its name only when it is whole.
 *
 * Until then it has a hidden one in the same folder, because SQLite writes only to a file that it
 * can open by name. What a killed process leaves is removed when the next one begins there.
 * Functions that return false set errno. */
#pragma once
#include "config/folders.h"

typedef struct {
    file_path folder, path;
    int handle;
} unfinished_file;

/* It is empty, and its owner's alone. `destination` is the name that it will get. */
bool unfinished_file_create(unfinished_file *f, const char *destination);

/* Names it, and syncs it and its folder. It replaces nothing: EEXIST means the name is taken. */
bool unfinished_file_finish(const unfinished_file *f, const char *destination);

/* Removes it, unless it was finished. */
void unfinished_file_release(const unfinished_file *f);
