/* Statements are prepared once, and sent in libpq's pipeline mode with binary values. Those that
 * give no row are not waited for, so all the writes of a transaction take one round trip. */
#include "server/store/sql/postgresql_driver.h"

#include <ctype.h>
#include <endian.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/clock.h"
#include "server/store/sql/blocks.h"

#define INT8_OID 20
#define POLL_MS 50            /* How often a wait looks whether it should give up. */
#define MOST_UNSENT (1 << 20) /* Bytes, after which writes wait for the server. */

/* A scan may be dropped after a few large rows, or go on through many small ones. */
static const struct fetch_size {
    const char *sql;
    int rows;
} fetch_sizes[] = {
    {"FETCH 4 FROM scan", 4}, {"FETCH 16 FROM scan", 16}, {"FETCH 64 FROM scan", 64}};

typedef struct statement {
    sql_row row; /* Comes first. */
    const char *sql;
    char name[12];
    sql_mode mode;
    PGresult *result;
    int row_number;
    const struct fetch_size *fetched; /* If it is a scan. */
    struct statement *next;
} statement;

typedef struct {
    database db;    /* Comes first. */
    PGconn *handle; /* NULL once it has failed. */
    postgresql_server *server;
    int outages; /* The server's, when it was opened. */
    int64_t timeout_ns;
    statement *statements;
    int statement_count;
    size_t unsent;
    bool in_transaction;
} connection;

status refuse_away(problem *p)
{
    return refuse(p, STATUS_BUSY, "the database is away, and saved worlds with it");
}

static void disconnect(connection *c)
{
    pq.finish(c->handle);
    c->handle = NULL;
    c->in_transaction = false;
    if (c->db.failure == STATUS_OK)
        c->db.failure = refuse_away(&c->db.why);
}

/* By the classes of SQLSTATE: a lost connection, a shutdown, or tables that are gone; and then a
 * conflict, a lack of resources, or a server that has become read-only.
 */
static void note_error(connection *c, const PGresult *result)
{
    const char *state = pq.resultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    problem *why = &c->db.why;
    if (!state || !strncmp(state, "08", 2) || !strncmp(state, "57", 2) || !strcmp(state, "42P01"))
        c->db.failure = refuse_away(why);
    else if (strcmp(state, "53100") == 0)
        c->db.failure =
            refuse(why, STATUS_NO_SPACE, "the database's disk is full, and nothing was changed");
    else if (strcmp(state, "55P03") == 0)
        c->db.failure = refuse(why, STATUS_BUSY, "the world is busy with an earlier change");
    else if (!strncmp(state, "40", 2) || !strncmp(state, "53", 2) || !strncmp(state, "25", 2))
        c->db.failure =
            refuse(why, STATUS_BUSY, "the database cannot be used just now: %s", message);
    else
        c->db.failure = refuse(why, STATUS_FAILED, "the database cannot be used: %s", message);
}

static bool has_given_up(const connection *c)
{
    return c->server->outages != c->outages ||
           (c->server->is_cancelled && *c->server->is_cancelled);
}

/* Sends and receives until a result can be taken without blocking. */
static bool await_result(connection *c, int64_t started_ns)
{
    for (;;) {
        int is_unsent = pq.flush(c->handle);
        if (is_unsent < 0 || pq.status(c->handle) != CONNECTION_OK)
            return false;
        if (!pq.isBusy(c->handle))
            return true;
        struct pollfd server = {pq.socket(c->handle), (short)(POLLIN | (is_unsent ? POLLOUT : 0))};
        if (poll(&server, 1, POLL_MS) > 0) {
            if (!pq.consumeInput(c->handle))
                return false;
        } else if (has_given_up(c) ||
                   (c->timeout_ns && monotonic_ns() - started_ns > c->timeout_ns)) {
            return false;
        }
    }
}

/* Takes the results of all that was sent, and gives the last that has rows, if any. */
static PGresult *take_results(connection *c, bool is_pipeline)
{
    PGresult *rows = NULL;
    bool is_done = false;
    int64_t started_ns = monotonic_ns();
    c->unsent = 0;
    while (!is_done && c->db.failure == STATUS_OK && await_result(c, started_ns)) {
        PGresult *result = pq.getResult(c->handle);
        ExecStatusType kind = result ? pq.resultStatus(result) : PGRES_COMMAND_OK;
        is_done = is_pipeline ? kind == PGRES_PIPELINE_SYNC : !result;
        if (kind == PGRES_FATAL_ERROR)
            note_error(c, result);
        pq.clear(kind == PGRES_TUPLES_OK ? rows : result);
        rows = kind == PGRES_TUPLES_OK ? result : rows;
    }
    if (is_done)
        return rows;
    pq.clear(rows);
    disconnect(c);
    return NULL;
}

static PGresult *round_trip(connection *c)
{
    if (c->handle && pq.pipelineSync(c->handle))
        return take_results(c, true);
    disconnect(c);
    return NULL;
}

/* Writes ? and ?N as $N. No statement has a question mark in a string. */
static void write_placeholders(buffer *out, const char *sql)
{
    for (int number = 1; *sql; sql++) {
        if (*sql != '?')
            buffer_printf(out, "%c", *sql);
        else if (isdigit((unsigned char)sql[1]))
            buffer_text(out, "$");
        else
            buffer_printf(out, "$%d", number++);
    }
}

/* The server works out the types of texts and bytes, which are sent alike. */
static bool prepare(connection *c, const statement *s, const sql_value *arguments, int count)
{
    Oid types[MAX_SQL_ARGUMENTS];
    buffer text = {0};
    for (int k = 0; k < count; k++)
        types[k] = arguments[k].type == SQL_INTEGER ? INT8_OID : 0;
    buffer_text(&text, s->mode == SQL_SCAN ? "DECLARE scan NO SCROLL CURSOR FOR " : "");
    write_placeholders(&text, s->sql);
    bool is_sent =
        !text.failed && pq.sendPrepare(c->handle, s->name, (char *)text.bytes, count, types);
    buffer_release(&text);
    return is_sent;
}

static bool send_values(connection *c, const statement *s, const sql_value *arguments, int count)
{
    uint64_t integers[MAX_SQL_ARGUMENTS];
    const char *values[MAX_SQL_ARGUMENTS];
    int sizes[MAX_SQL_ARGUMENTS], formats[MAX_SQL_ARGUMENTS];
    for (int k = 0; k < count; k++) {
        bool is_integer = arguments[k].type == SQL_INTEGER;
        integers[k] = htobe64((uint64_t)arguments[k].integer);
        values[k] =
            is_integer && !arguments[k].is_null ? (const char *)&integers[k] : arguments[k].bytes;
        sizes[k] = (int)(is_integer ? sizeof integers[k] : arguments[k].size);
        formats[k] = 1;
        c->unsent += 64 + (size_t)sizes[k];
    }
    return pq.sendQueryPrepared(c->handle, s->name, count, values, sizes, formats, 1);
}

/* NULL if the connection has failed. */
static statement *send_statement(connection *c, const char *sql, sql_mode mode,
                                 const sql_value *arguments, int count)
{
    statement *s = c->statements;
    while (s && s->sql != sql)
        s = s->next;
    bool is_sound = c->handle;
    if (!s && is_sound && (s = malloc(sizeof *s))) {
        *s = (statement){{c->db.driver}, sql, .mode = mode, .next = c->statements};
        c->statements = s;
        snprintf(s->name, sizeof s->name, "%d", c->statement_count++);
        is_sound = prepare(c, s, arguments, count);
    }
    if (s && is_sound && send_values(c, s, arguments, count))
        return s;
    disconnect(c);
    return NULL;
}

static void send_plain(connection *c, const char *sql)
{
    send_statement(c, sql, SQL_DO, NULL, 0);
}

static void forget(sql_row *row)
{
    statement *s = (statement *)row;
    pq.clear(s->result);
    s->result = NULL;
}

static sql_row *fetch(connection *c, statement *s)
{
    if (s->fetched)
        send_plain(c, s->fetched->sql);
    forget(&s->row);
    s->result = round_trip(c);
    s->row_number = 0;
    return pq.ntuples(s->result) > 0 ? &s->row : NULL;
}

static sql_row *run(database *db, const char *sql, sql_mode mode, const sql_value *arguments,
                    int count)
{
    connection *c = (connection *)db;
    if (mode == SQL_SCAN)
        send_plain(c, "CLOSE ALL");
    statement *s = send_statement(c, sql, mode, arguments, count);
    if (s && mode != SQL_DO) {
        s->fetched = mode == SQL_SCAN ? fetch_sizes : NULL;
        return fetch(c, s);
    }
    if (s && c->unsent > MOST_UNSENT)
        pq.clear(round_trip(c));
    return NULL;
}

static sql_row *next(database *db, sql_row *row)
{
    statement *s = (statement *)row;
    if (++s->row_number < pq.ntuples(s->result))
        return row;
    if (!s->fetched || s->row_number < s->fetched->rows)
        return NULL;
    s->fetched += s->fetched + 1 < fetch_sizes + COUNT_OF(fetch_sizes);
    return fetch((connection *)db, s);
}

/* An integer may have any width, and no narrow one here is negative. */
static sql_value column(sql_row *row, int number, sql_type type)
{
    const statement *s = (const statement *)row;
    if (pq.getisnull(s->result, s->row_number, number))
        return (sql_value){type, .is_null = true};
    sql_value value = {type, .bytes = pq.getvalue(s->result, s->row_number, number),
                       (size_t)pq.getlength(s->result, s->row_number, number)};
    uint64_t integer = 0;
    for (size_t k = 0; type == SQL_INTEGER && k < value.size; k++)
        integer = integer << 8 | ((const uint8_t *)value.bytes)[k];
    value.integer = (int64_t)integer;
    return value;
}

/* A pipeline takes only single statements. */
static void script(database *db, const char *sql)
{
    connection *c = (connection *)db;
    pq.clear(round_trip(c));
    if (c->handle && pq.exitPipelineMode(c->handle) && pq.sendQuery(c->handle, sql))
        pq.clear(take_results(c, false));
    else
        disconnect(c);
    if (c->handle && !pq.enterPipelineMode(c->handle))
        disconnect(c);
}

/* Writers hold their world's lock, so they need no snapshot. */
static void begin(database *db, bool writes)
{
    connection *c = (connection *)db;
    c->in_transaction = true;
    send_plain(c, writes ? "BEGIN ISOLATION LEVEL READ COMMITTED"
                         : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
}

static void end(database *db, bool commits)
{
    connection *c = (connection *)db;
    for (statement *s = c->statements; s; s = s->next)
        forget(&s->row);
    if (!c->in_transaction)
        return;

    /* take_results stops at a failure, so one that was noted on our side, such as a damaged row, is
     * set aside until the server has answered. */
    status earlier = db->failure;
    problem why = db->why;
    db->failure = STATUS_OK;
    c->in_transaction = false;
    send_plain(c, commits ? "COMMIT" : "ROLLBACK");
    pq.clear(round_trip(c));
    if (earlier != STATUS_OK)
        db->failure = earlier, db->why = why;
}

/* A server says nothing to an idle connection, unless it is ending it. */
static bool is_usable(database *db)
{
    const connection *c = (const connection *)db;
    return c->handle && !has_given_up(c) &&
           poll(&(struct pollfd){pq.socket(c->handle), POLLIN}, 1, 0) == 0;
}

static void close_connection(database *db)
{
    connection *c = (connection *)db;
    for (statement *s = c->statements, *later; s; s = later) {
        later = s->next;
        forget(&s->row);
        free(s);
    }
    pq.finish(c->handle);
    free(c);
}

static const sql_driver driver = {"the database", true,  run, next,      column,          forget,
                                  script,         begin, end, is_usable, close_connection};

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

database *postgresql_driver_adopt(PGconn *handle, postgresql_server *server, int outages,
                                  int64_t timeout_ns)
{
    connection *c = malloc(sizeof *c);
    if (!c) {
        pq.finish(handle);
        return NULL;
    }
    *c = (connection){{{blocks_visit}, .driver = &driver}, handle, server, outages, timeout_ns};
    pq.setNoticeProcessor(handle, ignore_notice, NULL);
    if (pq.setnonblocking(handle, true) != 0 || !pq.enterPipelineMode(handle))
        disconnect(c);
    return &c->db;
}
