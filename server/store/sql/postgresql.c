#include "server/store/sql/postgresql.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_VERSION 140000

/* libpq would take the rest of a password that holds @ or / for the host, and quote it in errors.
 */
status postgresql_prepare(const char *url, problem *p)
{
    const char *start = strstr(url, "://"), *at = strrchr(url, '@');
    TRY(libpq_load(p));
    bool has_sound_password = start && (!at || at == start + 3 + strcspn(start + 3, "@/?"));
    char *why = NULL;
    PQconninfoOption *parts = has_sound_password ? pq.conninfoParse(url, &why) : NULL;
    bool is_misspelt = why && strstr(why, "invalid URI query parameter") == why;
    if (is_misspelt)
        refuse(p, STATUS_INVALID, "database has an %.*s", (int)strcspn(why, "\n"), why);
    free(why);
    pq.conninfoFree(parts);
    if (parts || is_misspelt)
        return parts ? STATUS_OK : STATUS_INVALID;
    return refuse(p, STATUS_INVALID,
                  "database must be like postgresql://USER:PASSWORD@HOST:PORT/NAME, with only "
                  "libpq's parameters; in a password, write @ / ? %% as %%40 %%2F %%3F %%25");
}

/* Every query here is meant to follow an index. Plans are kept, and one that was made while the
 * tables were empty would scan them, so the other ways are turned off. */
static const char session_settings[] =
    "SET search_path = terraind; SET plan_cache_mode = force_generic_plan; SET jit = off;"
    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off;"
    "SET enable_mergejoin = off; SET statement_timeout = 0; SET lock_timeout = 0;"
    "SET tcp_keepalives_idle = 10;"
    "SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 5;"
    "SELECT set_config('synchronous_commit', 'on', false)"
    "  WHERE current_setting('synchronous_commit') = 'off'";

static status check_server(PGconn *handle, problem *p)
{
    const char *encoding = pq.parameterStatus(handle, "server_encoding");
    if (pq.serverVersion(handle) < LEAST_VERSION)
        return refuse(p, STATUS_FAILED, "the database must be PostgreSQL 14 or later");
    if (!encoding || (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0))
        return refuse(p, STATUS_FAILED, "the database's encoding is %s, but must be UTF8",
                      encoding ? encoding : "unknown");
    return STATUS_OK;
}

/* The URL, as `dbname`, overrides the keys before it. A standby could give old revisions, so only a
 * server that writes will do. Finish *out whatever the result. */
static status connect_to(const char *url, PGconn **out, problem *p)
{
    const char *const keys[] = {
        "connect_timeout", "keepalives_idle", "tcp_user_timeout",     "application_name",
        "dbname",          "client_encoding", "target_session_attrs", NULL};
    const char *const values[] = {"2", "10", "20000", "terraind", url, "UTF8", "read-write"};
    *out = pq.connectdbParams(keys, values, true);
    if (pq.status(*out) == CONNECTION_OK)
        return check_server(*out, p);

    const char *why = pq.errorMessage(*out);
    bool is_up = !strstr(why, "timeout") && pq.pingParams(keys, values, true) == PQPING_OK;
    return refuse(p, is_up ? STATUS_FAILED : STATUS_BUSY, "cannot connect to the database: %.*s",
                  (int)strcspn(why, "\n"), why);
}

status postgresql_open(database **out, postgresql_server *server, int64_t timeout_ns, problem *p)
{
    PGconn *handle;
    int outages = server->outages;
    *out = NULL;
    status st = connect_to(server->url, &handle, p);
    if (st != STATUS_OK) {
        pq.finish(handle);
        return st;
    }
    database *db = postgresql_driver_adopt(handle, server, outages, timeout_ns);
    if (!db)
        return STATUS_NO_MEMORY;
    database_script(db, session_settings);
    if ((st = database_end(db, STATUS_OK, p)) == STATUS_OK)
        *out = db;
    else
        database_close(db);
    return st;
}

/* idle_session_timeout frees the lock of a node that has frozen, or been cut off. */
void postgresql_lock(database *db, int64_t key, int wait_ms)
{
    database_do(db, "SELECT set_config('lock_timeout', ?::text, true)", "i", wait_ms);
    database_row(db, "SELECT pg_advisory_lock(?), set_config('idle_session_timeout', '30s', false)",
                 "l", key);
}

void postgresql_unlock(database *db)
{
    database_row(
        db, "SELECT pg_advisory_unlock_all(), set_config('idle_session_timeout', '0', false)", "");
}
