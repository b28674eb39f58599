/* server/store/writer.h: the one connection that changes worlds.db. Thread-safe.
 *
 * `lock` is held for a whole transaction, so work that takes long is done before it. Inside that,
 * `commit_lock` is held from just before a commit until the catalog knows of it. */
#pragma once
#include <pthread.h>

#include "server/store/files.h"
#include "server/store/sql/database.h"

typedef struct {
    pthread_mutex_t lock, commit_lock;
    database *db; /* NULL in a store that only reads. */
    store_files files;

    /* Optional. Frees disk space that the server can do without. */
    void (*make_room)(void *context);
    void *context;

    atomic_bool is_displaced; /* The files were not in place when last looked at. */
    atomic_bool wal_is_long;  /* Readers have kept it from starting over. */
} store_writer;

typedef struct {
    status (*write)(void *context, database *db, problem *p); /* May be called twice. */

    /* Optional. Tells the store's memory of the commit. With PostgreSQL, follower.c does that. */
    void (*publish)(void *context);
    void *context;
    size_t bytes;     /* About how much it adds to the file. */
    bool frees_space; /* It may use the reserve. */
} transaction;

void writer_init(store_writer *w, const char *folder);
void writer_release(store_writer *w);

/* Takes over a connection to a file that has proved sound, and brings its format up to date. */
status writer_start(store_writer *w, database *db, problem *p);

/* STATUS_OK means on the disk, in the file that the next start will open. */
status writer_run(store_writer *w, const transaction *t, problem *p);

/* Sets the reserve aside, which any write does too. */
void writer_keep_reserve(store_writer *w);

/* Returns once the catalog knows of every commit that could be seen before the call. */
void writer_await_catalog(store_writer *w);

/* STATUS_BUSY, with the cause, if the files were deleted, moved or replaced. The first goes by the
 * last look. The second looks now, and does not wait. */
status writer_status(const store_writer *w, problem *p);
status writer_check(store_writer *w, problem *p);

/* Call it now and then. It looks at the files, and shortens a long WAL. */
void writer_maintain(store_writer *w);
