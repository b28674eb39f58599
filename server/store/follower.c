#include "server/store/follower.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "config/clock.h"
#include "core/schema/scalar.h"
#include "server/monitoring/log.h"
#include "server/store/catching_up.h"
#include "server/store/sql/postgresql.h"
#include "server/store/sql/tables.h"

#define TIMEOUT_NS (2 * SECOND_NS) /* For a reply, after which the database counts as away. */
#define PROBE_NS SECOND_NS         /* Between two looks at it, when nothing else asks. */
#define RETRY_NS (200 * MILLISECOND_NS)
#define WATCH_NS (40 * MILLISECOND_NS)

/* Under load, rounds are at least this far apart, so that each serves many requests. */
#define GATHER_NS (MILLISECOND_NS / 2)

struct follower {
    store *store;
    postgresql_server server;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_away, has_seen_tables;
    _Atomic int64_t refused_until_ns; /* A connection for the pool was refused not long before. */
    _Atomic size_t world_count;

    pthread_mutex_t lock; /* Guards the next four. */
    pthread_cond_t has_work;
    refresh_request *waiting;
    json_t *watched; /* Until when, by the world's name. */
    bool is_stopping;

    /* The thread's own. Without one, they are under the lock too. */
    database *db;
    int64_t next_watch_ns, next_probe_ns;
    problem last_cause; /* Of its being away. */
};

/* The timeout keeps a server that has frozen from holding a transaction open for ever. A command
 * gets none, as it may rightly be slow. */
static status connect_to(follower *f, int64_t timeout_ns, database **out, problem *p)
{
    store_use use = f->store->options.use;
    TRY(postgresql_open(out, &f->server, timeout_ns, p));
    if (use == STORE_SERVES)
        database_script(*out, "SET idle_in_transaction_session_timeout = '60s'");

    /* Tables that have gone are being restored, and new ones would be in the way. */
    status st = tables_check(*out, use != STORE_READS && !f->has_seen_tables, p);
    if (st == STATUS_OK) {
        f->has_seen_tables = true;
    } else {
        database_close(*out);
        *out = NULL;
    }
    return st;
}

static status refuse_no_connection(problem *p)
{
    return refuse(p, STATUS_BUSY, "the database is away, or takes no more connections");
}

/* The cause names hosts and users, so clients are not told it. */
status follower_connect(follower *f, database **out, problem *p)
{
    if (f->is_away)
        return refuse_away(p);
    status st = connect_to(f, 0, out, p);
    if (st == STATUS_OK || !f->has_thread)
        return st;
    int64_t now_ns = monotonic_ns();
    if (atomic_exchange(&f->refused_until_ns, now_ns + TIMEOUT_NS) < now_ns)
        log_warning("%s", problem_text(p, st));
    return refuse_no_connection(p);
}

static status stay_connected(follower *f, problem *p)
{
    if (f->db && f->db->driver->is_usable(f->db))
        return STATUS_OK;
    database_close(f->db);
    return connect_to(f, f->has_thread ? TIMEOUT_NS : 0, &f->db, p);
}

/* `names` is an object whose keys are the worlds to ask for, besides those of the requests. */
static status run_round(follower *f, json_t *names, const refresh_request *requests, problem *p)
{
    for (const refresh_request *r = requests; r; r = r->next)
        if (r->world && !json_object_get(names, r->world) && is_name(r->world) &&
            json_object_set_new_nocheck(names, r->world, json_null()) != 0)
            return STATUS_NO_MEMORY;

    TRY(stay_connected(f, p));
    status st = catch_up_on_worlds(f->store, f->db, names);
    if (st == STATUS_OK)
        st = catch_up_on_tokens(f->store, f->db, requests);
    if (f->has_thread && monotonic_ns() >= f->next_probe_ns) {
        f->world_count = (size_t)database_integer(f->db, "SELECT count(*) FROM worlds", "");
        f->next_probe_ns = monotonic_ns() + PROBE_NS;
    }
    return database_end(f->db, st, p);
}

static void answer(refresh_request *requests, status st)
{
    problem why = {0};
    st = st == STATUS_OK ? st : refuse_away(&why);
    for (refresh_request *r = requests, *next; r; r = next) {
        next = r->next;
        r->done(r, st, &why);
    }
}

static void note_outcome(follower *f, status st, const problem *why)
{
    bool was_away = atomic_exchange(&f->is_away, st != STATUS_OK);
    if (st == STATUS_OK) {
        if (was_away)
            log_info("the database is back");
        return;
    }
    f->next_probe_ns = monotonic_ns() + (was_away ? RETRY_NS : 0);

    /* The cause may change: a database that was down comes up, and refuses the password. */
    if (!was_away || strcmp(why->detail, f->last_cause.detail) != 0)
        log_warning("%s; saved worlds get 503 until it is back", problem_text(why, st));
    f->last_cause = *why;
    if (!was_away) {
        f->server.outages++;
        f->store->options.on_change(f->store->options.context, 0);
    }
}

static bool watches(const follower *f)
{
    return json_object_size(f->watched) > 0 && !f->is_away;
}

/* The lock is held before and after. */
static void await_work(follower *f)
{
    for (;;) {
        int64_t due_ns = watches(f) ? MIN(f->next_watch_ns, f->next_probe_ns) : f->next_probe_ns;
        if (f->waiting || f->is_stopping || monotonic_ns() >= due_ns)
            return;
        struct timespec due = timespec_of(due_ns);
        pthread_cond_clockwait(&f->has_work, &f->lock, CLOCK_MONOTONIC, &due);
    }
}

/* A copy of the names, if their time has come. */
static json_t *take_watched(follower *f, int64_t now_ns)
{
    if (now_ns < f->next_watch_ns)
        return json_object();
    const char *name;
    json_t *until;
    void *next;
    json_object_foreach_safe(f->watched, next, name, until)
    {
        if (json_integer_value(until) < now_ns)
            json_object_del(f->watched, name);
    }
    f->next_watch_ns = now_ns + WATCH_NS;
    return json_deep_copy(f->watched);
}

static void *follow(void *context)
{
    follower *f = context;
    pthread_mutex_lock(&f->lock);
    for (await_work(f); !f->is_stopping; await_work(f)) {
        int64_t started_ns = monotonic_ns();
        refresh_request *requests = f->waiting;
        json_t *names = take_watched(f, started_ns);
        bool is_crowded = requests && requests->next;
        f->waiting = NULL;
        pthread_mutex_unlock(&f->lock);

        problem why = {0};
        status st = names ? run_round(f, names, requests, &why) : STATUS_NO_MEMORY;
        json_decref(names);
        note_outcome(f, st, &why);
        answer(requests, st);

        int64_t rest_ns = started_ns + GATHER_NS - monotonic_ns();
        if (is_crowded && rest_ns > 0)
            nanosleep(&(struct timespec){.tv_nsec = rest_ns}, NULL);
        pthread_mutex_lock(&f->lock);
    }
    pthread_mutex_unlock(&f->lock);
    return NULL;
}

/* If the database refuses us, the start fails. If it is only away, the server starts and waits for
 * it. One that comes up just as we connect looks like a refusal, so that is tried once more. */
static status start_following(follower *f, problem *p)
{
    f->has_thread = true;
    status st = stay_connected(f, p);
    if (st == STATUS_FAILED)
        st = stay_connected(f, p);
    if (st == STATUS_OK || st == STATUS_BUSY) {
        note_outcome(f, st, p);
        *p = (problem){0};
        st = pthread_create(&f->thread, NULL, follow, f) == 0 ? STATUS_OK : STATUS_NO_MEMORY;
    }
    if (st != STATUS_OK)
        f->has_thread = false;
    return st;
}

status follower_create(follower **out, store *s, problem *p)
{
    follower *f = *out = malloc(sizeof *f);
    if (!f)
        return STATUS_NO_MEMORY;
    *f = (follower){s,
                    {s->options.database, s->options.is_cancelled},
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .has_work = PTHREAD_COND_INITIALIZER,
                    .watched = json_object()};
    TRY(f->watched ? postgresql_prepare(s->options.database, p) : STATUS_NO_MEMORY);
    return s->options.use == STORE_SERVES ? start_following(f, p) : STATUS_OK;
}

void follower_destroy(follower *f)
{
    if (!f)
        return;
    if (f->has_thread) {
        pthread_mutex_lock(&f->lock);
        f->is_stopping = true;
        pthread_cond_signal(&f->has_work);
        pthread_mutex_unlock(&f->lock);
        pthread_join(f->thread, NULL);
    }
    database_close(f->db);
    json_decref(f->watched);
    free(f);
}

void follower_refresh(follower *f, refresh_request *r)
{
    r->next = NULL;
    if (f->is_away) {
        answer(r, STATUS_BUSY);
        return;
    }
    pthread_mutex_lock(&f->lock);
    if (!(r->next = f->waiting))
        pthread_cond_signal(&f->has_work);
    f->waiting = r;
    pthread_mutex_unlock(&f->lock);
}

status follower_refresh_now(follower *f, const char *name, problem *p)
{
    json_t *names = json_object();
    pthread_mutex_lock(&f->lock);
    status st = names ? run_round(f, names, &(refresh_request){name}, p) : STATUS_NO_MEMORY;
    pthread_mutex_unlock(&f->lock);
    json_decref(names);
    return st;
}

void follower_watch(follower *f, const char *name, int64_t until_ns)
{
    pthread_mutex_lock(&f->lock);
    if (!watches(f))
        pthread_cond_signal(&f->has_work);
    if (json_integer_value(json_object_get(f->watched, name)) < until_ns)
        json_object_set_new(f->watched, name, json_integer(until_ns));
    pthread_mutex_unlock(&f->lock);
}

status follower_status(follower *f, problem *p)
{
    return f->is_away                             ? refuse_away(p)
           : monotonic_ns() < f->refused_until_ns ? refuse_no_connection(p)
                                                  : STATUS_OK;
}

bool follower_is_away(const follower *f)
{
    return f->is_away;
}

size_t follower_world_count(follower *f)
{
    return f->world_count;
}
