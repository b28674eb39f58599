#include "server/app.h"

#include <isa-l/crc.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/folders.h"
#include "server/log.h"
#include "server/token.h"
#include "server/version.h"

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    return crc32_gzip_refl(0, bytes, size);
}

static void warn(const char *message)
{
    log_warning("%s", message);
}

static status open_disk_cache(app *a, app_role role, problem *p)
{
    const settings *s = a->settings;
    if (!folders_are_same(s->data, s->cache_dir))
        TRY(folder_claim(s->cache_dir, "cache", &a->folder_locks[1], p));

    a->disk = disk_cache_create(&(disk_cache_options){folder_file(s->cache_dir, "cache.db").text,
                                                      (uint64_t)s->cache_size, s->threads, checksum,
                                                      warn, .patient = role == APP_WARMER});
    return a->disk ? STATUS_OK : STATUS_NO_MEMORY;
}

static status learn_token(app *a, problem *p)
{
    char token[TOKEN_SIZE];
    TRY(token_find(a->settings, true, token, p));
    a->token = token_digest(token);
    return STATUS_OK;
}

status app_create(app **out, const settings *s, app_role role, problem *p)
{
    app *a = *out = calloc(1, sizeof *a);
    if (!a)
        return STATUS_NO_MEMORY;
    a->settings = s;
    a->build = digest_text((digest){0}, source_hash);
    a->folder_locks[0] = a->folder_locks[1] = -1;
    flights_init(&a->flights);

    TRY(recipe_book_create(&a->recipes, s->recipes, (size_t)256 << 20, p));
    if (!(a->memory = memory_cache_create(role == APP_OWNER ? (size_t)s->memory_cache : 0)))
        return STATUS_NO_MEMORY;
    if (role != APP_VISITOR)
        TRY(folder_claim(s->data, "data", &a->folder_locks[0], p));
    TRY(store_create(&a->store, s->data, role != APP_VISITOR, p));
    a->trusts_all = role != APP_OWNER;
    if (role == APP_VISITOR || role == APP_IMPORTER)
        return STATUS_OK;

    if (role == APP_OWNER)
        TRY(learn_token(a, p));
    if (s->cache_size)
        TRY(open_disk_cache(a, role, p));
    a->workers = workers_create(s->threads, s->simd);
    a->waiters = a->workers ? waiters_create(a->workers) : NULL;
    return a->waiters ? STATUS_OK : STATUS_NO_MEMORY;
}

void app_begin_stopping(app *a)
{
    a->stopping = true;
    waiters_close(a->waiters);
}

void app_destroy(app *a)
{
    if (!a)
        return;
    workers_destroy(a->workers);
    waiters_destroy(a->waiters);
    store_destroy(a->store);
    disk_cache_destroy(a->disk);
    memory_cache_destroy(a->memory);
    recipe_book_destroy(a->recipes);
    flights_release(&a->flights);
    for (size_t i = 0; i < COUNT_OF(a->folder_locks); i++)
        if (a->folder_locks[i] >= 0)
            close(a->folder_locks[i]);
    free(a);
}
