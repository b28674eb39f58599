/* server/commands/unfinished_folder.h: a folder of files that gets its name only when it is whole.
 *
 * Until then it has a hidden one beside it. What a killed process leaves is removed when the next
 * one begins there. Functions that return false set errno. */
#pragma once
#include "config/folders.h"

typedef struct {
    file_path path;
    int handle;
    bool is_finished;
} unfinished_folder;

/* `destination` is the name that it will get. Call it before any other thread makes files. */
bool unfinished_folder_create(unfinished_folder *f, const char *destination);

/* Names it. That fails if a file has the name, or a folder with anything in it. */
bool unfinished_folder_finish(unfinished_folder *f, const char *destination);

/* Removes it and its files, unless it was finished. */
void unfinished_folder_release(const unfinished_folder *f);
