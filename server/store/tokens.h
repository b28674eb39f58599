/* server/store/tokens.h: the worlds' tokens as they are stored.
 *
 * STATUS_OK means on the disk, and in force. */
#pragma once
#include "server/store/store.h"
#include "server/store/token_rows.h"

/* Fills the table of a store that writes, before any other thread uses it. */
status tokens_load(store *s);

/* Appends the new token's description, which this once has the secret. */
status tokens_create(store *s, const char *name, const json_t *body, buffer *reply, problem *p);

/* Gives the world whose token it was. */
status tokens_delete(store *s, const char *name, const char *id, saved_world *out, problem *p);

/* Appends {"tokens"}: those of an attached snapshot that have not expired, the oldest first. */
status tokens_list(const snapshot *snap, buffer *out);
