/* server/store/catching_up.h: the two halves of a follower's round, in PostgreSQL's SQL. */
#pragma once
#include "server/store/parts.h"

/* Brings the catalog up to date for the worlds that are the object's keys, which it removes. */
status catch_up_on_worlds(store *s, database *db, json_t *names);

/* Then the table of tokens, for those of the requests. */
status catch_up_on_tokens(store *s, database *db, const refresh_request *requests);
