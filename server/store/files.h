/* server/store/files.h: worlds.db and its companions, as the file system sees them.
 *
 * SQLite goes on writing to a file that was deleted or replaced, so the store notes which files it
 * opened, and looks again. It also keeps some of the disk in reserve, for deleting a world. */
#pragma once

#include "cache/db/files.h"
#include "config/folders.h"

typedef struct {
    sqlite_files sqlite; /* Its inodes are set once, so any thread may compare them. */
    file_path reserve;

    /* The writer's own. */
    struct stat as_left; /* The database, after our last checkpoint. */
    bool has_reserve;
} store_files;

void files_name(store_files *f, const char *folder);

/* Call the first once the files are open, and the second after each checkpoint. */
void files_note_identity(store_files *f);
void files_note_content(store_files *f);

/* Whether another program has written into the database, as `cp` over it does. */
bool files_are_overwritten(const store_files *f);

/* Whether the disk has so many bytes free, once the reserve is set aside. */
bool files_have_room(store_files *f, size_t bytes);
void files_free_reserve(store_files *f);
