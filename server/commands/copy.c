/* server/commands/copy.c: moves the saved worlds between worlds.db and PostgreSQL. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "config/folders.h"
#include "server/commands/command.h"
#include "server/store/copying.h"

enum { TO_POSTGRESQL, TO_SQLITE };

typedef struct {
    int to;
} copy_options;

static const field copy_fields[] = {
    {FIELD(copy_options, to, CHOICE), CHOICES("postgresql", "sqlite"), .required = true,
     .help = "From the data folder's worlds.db into --database, or the other way"},
};

static const schema copy_schema = {SCHEMA(copy_options, copy_fields)};

static status copy_between(const settings *s, int to, store **file, store **database, problem *p)
{
    store_options options = {STORE_WRITES, s->data, .connections = s->database_connections};
    TRY(store_create(file, &options, p));
    options.use = to == TO_POSTGRESQL ? STORE_WRITES : STORE_READS;
    options.database = s->database;
    TRY(store_create(database, &options, p));

    int64_t count;
    TRY(to == TO_POSTGRESQL ? store_copy(*file, *database, &count, p)
                            : store_copy(*database, *file, &count, p));
    printf("copied %" PRId64 " saved world%s\n", count, count == 1 ? "" : "s");
    return STATUS_OK;
}

/* It holds the data folder, so that no server adds an edit which the copy would lack. */
static status copy(const invocation *inv, const void *options, problem *p)
{
    const settings *s = &inv->settings;
    int to = ((const copy_options *)options)->to, lock;
    file_path path = folder_file(s->data, "worlds.db");
    if (!s->database)
        return refuse(p, STATUS_INVALID, "copy needs --database, or --database-file");
    if (to == TO_POSTGRESQL && access(path.text, F_OK) != 0)
        return refuse(p, STATUS_NOT_FOUND, "there is no %.500s; name the data folder with --data",
                      path.text);
    TRY(folder_lock(s->data, "data", &lock, p));

    store *file = NULL, *database = NULL;
    status st = copy_between(s, to, &file, &database, p);
    store_destroy(database);
    store_destroy(file);
    close(lock);
    return st;
}

const command copy_command = {"copy", "", "Copy all saved worlds into PostgreSQL, or back",
                              .options = &copy_schema, .run = copy};
