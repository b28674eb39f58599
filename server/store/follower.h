/* server/store/follower.h: keeps a store's memory up with a database that other nodes write to.
 * Thread-safe.
 *
 * It alone changes the catalog and the table of tokens, in rounds on a connection of its own. A
 * round asks for the worlds and tokens of all the requests that came before it began, and then lets
 * them go on. So no request can see less than was committed when it came, and if the database is
 * away, none is answered from memory. Nothing depends on clocks, or on a message that may be lost.
 */
#pragma once
#include "server/store/parts.h"

typedef struct follower follower;

/* For a store that serves, it connects and starts a thread. Destroy *out whatever the result. */
status follower_create(follower **out, store *s, problem *p);
void follower_destroy(follower *f);

/* Opens a connection for the store's pool. It fails at once while the database is away. */
status follower_connect(follower *f, database **out, problem *p);

/* As store_refresh. */
void follower_refresh(follower *f, refresh_request *r);

/* The same, for a command: it has no thread, so this waits for the round. */
status follower_refresh_now(follower *f, const char *name, problem *p);

/* Looks for changes to that world many times a second, until that time. */
void follower_watch(follower *f, const char *name, int64_t until_ns);

/* STATUS_BUSY if the database is away, or has just refused the pool a connection. */
status follower_status(follower *f, problem *p);
bool follower_is_away(const follower *f);

size_t follower_world_count(follower *f);
