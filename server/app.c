#include "server/app.h"

#include <isa-l/crc.h>
#include <stdlib.h>
#include <unistd.h>

#include "config/folders.h"
#include "config/token.h"
#include "core/version.h"
#include "server/meshopt/meshopt.h"
#include "server/monitoring/log.h"
#include "server/routes/routes.h"
#include "server/store/deleting.h"
#include "server/store/tokens.h"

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
        TRY(folder_lock(s->cache_dir, "cache", &a->folder_locks[1], p));

    a->disk = disk_cache_create(&(disk_cache_options){
        folder_file(s->cache_dir, "cache.db").text, (uint64_t)s->cache_size, checksum, warn,
        .warming = role == APP_WARMER, .max_queued_bytes = s->memory.disk_queue});
    return a->disk ? STATUS_OK : STATUS_NO_MEMORY;
}

static status learn_tokens(app *a, problem *p)
{
    char token[TOKEN_SIZE];
    TRY(token_find(a->settings, true, token, p));
    a->token = token_hash_of(token);
    if (a->settings->database && !token_is_given(a->settings))
        log_warning("this node has a token of its own; give all nodes the same TERRAIND_TOKEN or "
                    "--token-file");
    return tokens_load(a->store);
}

static void shrink_disk_cache(void *context)
{
    disk_cache_free_space(((app *)context)->disk);
}

static void wake_long_polls(void *context, int64_t history)
{
    long_polls *polls = &((app *)context)->polls;
    if (history)
        long_polls_wake(polls, history);
    else
        long_polls_sweep(polls, NO_DEADLINE);
}

static status open_store(app *a, app_role role, problem *p)
{
    const settings *s = a->settings;
    store_use use = role == APP_VISITOR ? STORE_READS
                    : role == APP_OWNER ? STORE_SERVES
                                        : STORE_WRITES;
    file_path unused = folder_file(s->data, "worlds.db");
    if (role == APP_OWNER && s->database && access(unused.text, F_OK) == 0)
        log_warning("%s is not used with a database; bring its worlds over with `terraind copy "
                    "--to postgresql`, and then move it away",
                    unused.text);
    return store_create(&a->store,
                        &(store_options){use, s->data, s->database, s->database_connections,
                                         s->memory.recipes, &a->has_given_up, shrink_disk_cache,
                                         wake_long_polls, a},
                        p);
}

static status start_threads(app *a, app_role role)
{
    const int counts[THREAD_KINDS] = {a->settings->threads, LOADER_THREADS, WRITER_THREADS};
    for (int kind = 0; kind < (role == APP_OWNER ? THREAD_KINDS : 1); kind++)
        if (!(a->threads[kind] =
                  workers_create(counts[kind], a->settings->simd, a->memo, &a->has_given_up)))
            return STATUS_NO_MEMORY;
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
    meshopt_start();
    coalescer_init(&a->coalescer);
    budget_init(&a->budget, s->memory.in_flight);
    long_polls_init(&a->polls);

    if (!(a->routes = routes_create(&a->pool)) ||
        !(a->memo = memo_create(MEMO_BYTES * (size_t)s->threads)))
        return STATUS_NO_MEMORY;
    TRY(recipe_book_create(&a->recipes, s->recipes, s->memory.recipes, p));
    if (!(a->memory = memory_cache_create(role == APP_OWNER ? (size_t)s->memory_cache : 0)))
        return STATUS_NO_MEMORY;
    if (role != APP_VISITOR && !(role == APP_IMPORTER && s->database))
        TRY(folder_lock(s->data, "data", &a->folder_locks[0], p));
    TRY(open_store(a, role, p));
    a->trusts_all = role != APP_OWNER;
    if (role == APP_VISITOR || role == APP_IMPORTER)
        return STATUS_OK;

    if (role == APP_OWNER)
        TRY(learn_tokens(a, p));
    if (s->cache_size)
        TRY(open_disk_cache(a, role, p));
    store_purge(a->store, &a->is_stopping);
    return start_threads(a, role);
}

static void end_overdue_waits(app *a, int64_t now_ns)
{
    long_polls_sweep(&a->polls, now_ns);
    budget_sweep(&a->budget, now_ns);
    for (int kind = 0; kind < THREAD_KINDS; kind++)
        workers_sweep(a->threads[kind], now_ns);
}

void app_tick(app *a)
{
    end_overdue_waits(a, a->has_given_up ? NO_DEADLINE : monotonic_ns());
    store_maintain(a->store);
}

void app_begin_stopping(app *a)
{
    a->is_stopping = true;
    long_polls_sweep(&a->polls, NO_DEADLINE);
}

void app_give_up(app *a)
{
    a->has_given_up = true;
    end_overdue_waits(a, NO_DEADLINE);
}

void app_destroy(app *a)
{
    if (!a)
        return;
    for (int kind = 0; kind < THREAD_KINDS; kind++)
        workers_destroy(a->threads[kind]);
    memo_destroy(a->memo);
    store_destroy(a->store);
    disk_cache_destroy(a->disk);
    memory_cache_destroy(a->memory);
    recipe_book_destroy(a->recipes);
    long_polls_release(&a->polls);
    budget_release(&a->budget);
    coalescer_release(&a->coalescer);
    pool_release(&a->pool);
    for (size_t i = 0; i < COUNT_OF(a->folder_locks); i++)
        if (a->folder_locks[i] >= 0)
            close(a->folder_locks[i]);
    free(a);
}
