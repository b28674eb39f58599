/* Locking: the mutex guards the pool. A borrowed connection belongs to its thread, which opens
 * and reads it without the mutex. */
#include "cache/disk_readers.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    sqlite3 *db;
    sqlite3_stmt *find;
} reader;

struct disk_readers {
    const char *path;
    pthread_mutex_t lock;
    pthread_cond_t all_returned;
    bool suspended;
    int borrowed, idle_count, max_idle;
    reader idle[]; /* A stack, so that the warmest is used next. */
};

/* There is no busy timeout: making a tile again is quicker than waiting for a lock. */
static int reader_open(reader *r, const char *path)
{
    static const char find[] = "SELECT body, tag, seal FROM entries"
                               " JOIN bodies ON bodies.id = body WHERE entries.id = ?";
    int status = sqlite3_open_v2(path, &r->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    if (status == SQLITE_OK)
        status = sqlite3_extended_result_codes(r->db, true);
    if (status == SQLITE_OK)
        status = sqlite3_exec(r->db, "PRAGMA cache_size = -384", NULL, NULL, NULL); /* KiB */
    if (status == SQLITE_OK)
        status = sqlite3_prepare_v2(r->db, find, -1, &r->find, NULL);
    return status;
}

static void reader_close(reader *r)
{
    sqlite3_finalize(r->find);
    sqlite3_close(r->db);
}

/* Reads straight into the blob's own memory, where selecting the column would copy it twice. */
static int read_body(sqlite3 *db, int64_t body, uint32_t tag, blob **value)
{
    sqlite3_blob *stored;
    int status = sqlite3_blob_open(db, "main", "bodies", "bytes", body, 0, &stored);
    if (status != SQLITE_OK)
        return status;
    int size = sqlite3_blob_bytes(stored);
    uint8_t *bytes = malloc(size ? size : 1);
    status = bytes ? sqlite3_blob_read(stored, bytes, size, 0) : SQLITE_NOMEM;
    sqlite3_blob_close(stored);
    if (status == SQLITE_OK)
        *value = blob_adopt(bytes, size, tag);
    else
        free(bytes);
    return status;
}

static int reader_fetch(reader *r, uint64_t id, blob **value, uint64_t *seal)
{
    sqlite3_bind_int64(r->find, 1, (int64_t)id);
    int status = sqlite3_step(r->find);
    if (status == SQLITE_ROW) {
        *seal = sqlite3_column_int64(r->find, 2);
        status = read_body(r->db, sqlite3_column_int64(r->find, 0),
                           (uint32_t)sqlite3_column_int64(r->find, 1), value);
    }
    sqlite3_reset(r->find); /* Only now, so that row and bytes come from one snapshot. */
    return status == SQLITE_DONE ? SQLITE_OK : status;
}

disk_readers *disk_readers_create(const char *path, int max_idle)
{
    disk_readers *pool = malloc(sizeof *pool + max_idle * sizeof(reader));
    if (pool)
        *pool = (disk_readers){
            .path = path,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .all_returned = PTHREAD_COND_INITIALIZER,
            .suspended = true,
            .max_idle = max_idle,
        };
    return pool;
}

void disk_readers_destroy(disk_readers *pool)
{
    if (!pool)
        return;
    disk_readers_suspend(pool);
    pthread_cond_destroy(&pool->all_returned);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void disk_readers_suspend(disk_readers *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->suspended = true;
    while (pool->borrowed > 0)
        pthread_cond_wait(&pool->all_returned, &pool->lock);
    while (pool->idle_count > 0)
        reader_close(&pool->idle[--pool->idle_count]);
    pthread_mutex_unlock(&pool->lock);
}

void disk_readers_resume(disk_readers *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->suspended = false;
    pthread_mutex_unlock(&pool->lock);
}

/* False while suspended. With none idle, *r is one that has yet to be opened. */
static bool borrow(disk_readers *pool, reader *r)
{
    pthread_mutex_lock(&pool->lock);
    bool allowed = !pool->suspended;
    if (allowed) {
        pool->borrowed++;
        *r = pool->idle_count > 0 ? pool->idle[--pool->idle_count] : (reader){0};
    }
    pthread_mutex_unlock(&pool->lock);
    return allowed;
}

static void give_back(disk_readers *pool, reader *r, bool sound)
{
    pthread_mutex_lock(&pool->lock);
    if (sound && pool->idle_count < pool->max_idle)
        pool->idle[pool->idle_count++] = *r;
    else
        reader_close(r);
    if (--pool->borrowed == 0)
        pthread_cond_signal(&pool->all_returned);
    pthread_mutex_unlock(&pool->lock);
}

int disk_readers_fetch(disk_readers *pool, uint64_t id, blob **value, uint64_t *seal)
{
    reader r;
    *value = NULL;
    if (!borrow(pool, &r))
        return SQLITE_OK;
    int status = r.db ? SQLITE_OK : reader_open(&r, pool->path);
    if (status == SQLITE_OK)
        status = reader_fetch(&r, id, value, seal);
    give_back(pool, &r, status == SQLITE_OK);
    return status;
}
