/* server/store/parts.h: what a store is made of, for the files of this folder alone. */
#pragma once
#include "cache/db/connection_pool.h"
#include "config/recipe_cache.h"
#include "server/store/catalog.h"
#include "server/store/options.h"
#include "server/store/refresh.h"
#include "server/store/token_table.h"
#include "server/store/writer.h"

struct store {
    store_options options;
    catalog *catalog;
    recipe_cache recipes;
    token_table tokens;
    _Atomic int64_t next_token_purge_ms;

    connection_pool connections; /* With worlds.db, they only read. */
    atomic_int kept_readers;

    store_writer writer;       /* It has no connection with PostgreSQL. */
    int64_t run_id;            /* Random. It marks the editions that this process is building. */
    struct follower *follower; /* NULL with worlds.db. */
};
