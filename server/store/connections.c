#include "server/store/connections.h"

#include <limits.h>

#include "server/store/follower.h"
#include "server/store/sql/format.h"
#include "server/store/sql/worlds_db.h"

static void close_connection(void *db)
{
    database_close(db);
}

/* Of those to PostgreSQL, the follower has one. */
void connections_init(store *s)
{
    int most = s->options.database ? s->options.connections - 1 : INT_MAX;
    connection_pool_init(&s->connections, most, close_connection);
}

/* By now the path may lead to another file than the writer's, so that is checked too. */
static status open_reader(store *s, database **out, problem *p)
{
    status st = worlds_db_open(out, s->writer.files.sqlite.paths[FILE_DATABASE], false, p);
    if (st == STATUS_OK)
        st = format_adapt(*out, p);
    if (writer_check(&s->writer, p) != STATUS_OK)
        st = STATUS_BUSY;
    if (st != STATUS_OK)
        database_close(*out);
    return st;
}

status connections_take(store *s, database **out, problem *p)
{
    void *idle;
    connection_pool_take(&s->connections, &idle); /* This pool is never suspended. */
    if ((*out = idle) && (*out)->driver->is_usable(*out))
        return STATUS_OK;
    database_close(*out);
    status st = s->follower ? follower_connect(s->follower, out, p) : open_reader(s, out, p);
    if (st != STATUS_OK)
        connection_pool_give_back(&s->connections, *out = NULL);
    return st;
}

status connections_give_back(store *s, database *db, status st, problem *p)
{
    st = database_end(db, st, p);
    connection_pool_give_back(&s->connections, db);
    return st;
}
