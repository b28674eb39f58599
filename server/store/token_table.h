/* server/store/token_table.h: the worlds' tokens in memory, by their hashes, so that network
 * threads need no disk to know them. Thread-safe. */
#pragma once
#include <pthread.h>

#include "config/token.h"
#include "core/brushes/batch.h"
#include "server/store/times.h"

#define MAX_WORLD_TOKENS 100000 /* In all worlds together. */
#define TOKEN_ID_SIZE 17
#define TOKEN_BUCKETS (1 << 15)

typedef struct {
    token_hash hash;
    int64_t world_id;
    char world[NAME_SIZE], id[TOKEN_ID_SIZE], author[MAX_AUTHOR_BYTES + 1];
    bool sees_seed;
    stroke_limits limits;
    double edits_per_minute;        /* Infinite for no limit. */
    int64_t created_ms, expires_ms; /* On the clock of unix_ms. The second may be NEVER. */
    int64_t revocation;             /* Its world's, when a follower last found it, */
    int64_t found_ns;               /* and when that was. */
} world_token;

/* From malloc. The table owns it once it is added. */
typedef struct token_entry {
    world_token token;
    struct token_entry *next;
    int64_t full_at_ns; /* When its allowance of edits will be full again. */
    int64_t used_ms;
} token_entry;

typedef struct {
    pthread_mutex_t lock; /* Guards the rest. */
    size_t count;
    int64_t next_sweep_ms;
    token_entry *buckets[TOKEN_BUCKETS];
} token_table;

/* The table must be zeroed. */
void token_table_init(token_table *t);
void token_table_release(token_table *t);

void token_table_add(token_table *t, token_entry *entry);

/* Adds a copy, or else brings the one with its hash up to date. */
status token_table_put(token_table *t, const world_token *token);

/* Now and then, drops the tokens that have long been idle. Only for a store that can fetch them
 * again. */
void token_table_remove_unused(token_table *t);

void token_table_remove(token_table *t, const token_hash *hash);
void token_table_remove_world(token_table *t, int64_t world_id);
void token_table_remove_expired(token_table *t, int64_t now_ms);

/* Those that have expired count until they are removed. */
size_t token_table_count(token_table *t);

/* False if it is unknown or has expired. `out` may be NULL. */
bool token_table_find(token_table *t, const token_hash *hash, world_token *out);

/* Takes edits from a token's allowance, which holds a minute's worth and fills steadily. Gives 0,
 * or else takes none and gives the nanoseconds until there will be enough. */
int64_t token_table_spend(token_table *t, const token_hash *hash, size_t edits, int64_t now_ns);

status refuse_ended_token(problem *p);
