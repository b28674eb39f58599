/* server/store/refresh.h: a request that waits for a store to catch up with other nodes. */
#pragma once
#include "config/token.h"

typedef struct refresh_request {
    const char *world;       /* Optional: a name. */
    const token_hash *token; /* Optional. */
    void (*done)(struct refresh_request *self, status st, const problem *why);
    struct refresh_request *next;
} refresh_request;
