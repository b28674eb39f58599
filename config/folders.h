/* config/folders.h: the folders that the server writes in. */
#pragma once
#include <limits.h>
#include <stdbool.h>

#include "core/base/status.h"

typedef struct {
    char text[PATH_MAX];
} file_path;

file_path folder_file(const char *folder, const char *name);

bool folders_are_same(const char *a, const char *b);

/* Visits the files whose names match, as for fnmatch. A folder that cannot be read has none. */
void folder_visit(const char *folder, const char *pattern, void (*visit)(const char *path));

/* Makes the names in a folder survive a power cut, which syncing a file does not do for its own.
 * Sets errno if it fails. */
bool folder_sync(const char *folder);

/* Makes the folder if need be, and keeps other terraind processes out until *lock is closed.
 * `purpose` is what messages call it. */
status folder_lock(const char *folder, const char *purpose, int *lock, problem *p);
