/* server/store/store.h: the saved worlds, in worlds.db or in PostgreSQL. Thread-safe.
 *
 * Network threads never wait, so they go by the store's memory: the catalog of worlds, and the
 * table of tokens. With worlds.db this process makes every commit, and tells the memory of it. With
 * PostgreSQL other nodes commit too, so a request first has the memory refreshed. Either way, once
 * any reply has shown a revision, no later one is older. */
#pragma once
#include "server/store/refresh.h"
#include "server/store/snapshot.h"
#include "server/store/token_table.h"

#define MAX_SAVED_WORLDS 100000

/* One that only reads may have no file, and one that serves may find its database away. Destroy
 * *out whatever the result. */
status store_create(store **out, const store_options *options, problem *p);
void store_destroy(store *s);

/* Call it now and then. */
void store_maintain(store *s);

/* STATUS_BUSY, with the cause. The first is for what only a restart or an operator mends, and the
 * second also for a database that is away. Neither waits. */
status store_check_files(store *s, problem *p);
status store_check_ready(store *s, problem *p);

/* With PostgreSQL it may be a second old. */
size_t store_count(store *s);

/* Appends {"worlds"}, with the name, seed and revision of each. */
status store_list(store *s, buffer *out, problem *p);

/* Whether other nodes change it too, so that requests need store_refresh. */
bool store_is_shared(const store *s);

/* Calls `done`, on any thread, once the memory knows all that was committed to that world and token
 * before this call. Many requests share one query. */
void store_refresh(store *s, refresh_request *r);

/* Asks for on_change to be called if that world changes before until_ns. False if it has already
 * changed since `seen`. */
bool store_watch(store *s, const saved_world *seen, int64_t until_ns);

/* False if the token has ended, or must be refreshed before that can be told. */
bool store_token_is_valid(store *s, const token_hash *hash);

token_table *store_tokens(store *s);
