#include "server/store/token_table.h"

#include <stdlib.h>

#define MINUTE_NS ((int64_t)60e9)
#define IDLE_MS ((int64_t)6 * 3600 * 1000) /* Longer than any request waits. */

void token_table_init(token_table *t)
{
    pthread_mutex_init(&t->lock, NULL);
}

void token_table_release(token_table *t)
{
    token_table_remove_expired(t, NEVER);
    pthread_mutex_destroy(&t->lock);
}

/* The link to the entry with that hash, or else the NULL at the end of its bucket. */
static token_entry **link_to(token_table *t, const token_hash *hash)
{
    token_entry **link = &t->buckets[(hash->bytes[0] << 8 | hash->bytes[1]) % TOKEN_BUCKETS];
    while (*link && !token_hashes_match(&(*link)->token.hash, hash))
        link = &(*link)->next;
    return link;
}

static void remove_at(token_table *t, token_entry **link)
{
    token_entry *gone = *link;
    *link = gone->next;
    t->count--;
    free(gone);
}

void token_table_add(token_table *t, token_entry *entry)
{
    pthread_mutex_lock(&t->lock);
    token_entry **link = link_to(t, &entry->token.hash);
    entry->next = *link;
    *link = entry;
    t->count++;
    pthread_mutex_unlock(&t->lock);
}

status token_table_put(token_table *t, const world_token *token)
{
    pthread_mutex_lock(&t->lock);
    token_entry **link = link_to(t, &token->hash);
    if (!*link && (*link = calloc(1, sizeof **link)))
        t->count++;
    bool has_room = *link;
    if (has_room) {
        (*link)->token = *token;
        (*link)->used_ms = unix_ms();
    }
    pthread_mutex_unlock(&t->lock);
    return has_room ? STATUS_OK : STATUS_NO_MEMORY;
}

void token_table_remove(token_table *t, const token_hash *hash)
{
    pthread_mutex_lock(&t->lock);
    token_entry **link = link_to(t, hash);
    if (*link)
        remove_at(t, link);
    pthread_mutex_unlock(&t->lock);
}

/* It locks a bucket at a time, so that no request waits for all of a large table. */
static void sweep(token_table *t, int64_t world_id, int64_t expired_by_ms, int64_t unused_since_ms)
{
    bool is_empty = false;
    for (size_t k = 0; k < TOKEN_BUCKETS && !is_empty; k++) {
        pthread_mutex_lock(&t->lock);
        for (token_entry **link = &t->buckets[k]; *link;)
            if ((*link)->token.world_id == world_id || (*link)->token.expires_ms <= expired_by_ms ||
                (*link)->used_ms < unused_since_ms)
                remove_at(t, link);
            else
                link = &(*link)->next;
        is_empty = t->count == 0;
        pthread_mutex_unlock(&t->lock);
    }
}

void token_table_remove_world(token_table *t, int64_t world_id)
{
    sweep(t, world_id, INT64_MIN, 0);
}

void token_table_remove_expired(token_table *t, int64_t now_ms)
{
    sweep(t, 0, now_ms, 0);
}

/* Only one thread calls it, so its time needs no lock. */
void token_table_remove_unused(token_table *t)
{
    int64_t now_ms = unix_ms();
    if (now_ms < t->next_sweep_ms)
        return;
    t->next_sweep_ms = now_ms + IDLE_MS;
    sweep(t, 0, now_ms, now_ms - IDLE_MS);
}

size_t token_table_count(token_table *t)
{
    pthread_mutex_lock(&t->lock);
    size_t count = t->count;
    pthread_mutex_unlock(&t->lock);
    return count;
}

bool token_table_find(token_table *t, const token_hash *hash, world_token *out)
{
    int64_t now_ms = unix_ms();
    pthread_mutex_lock(&t->lock);
    token_entry *entry = *link_to(t, hash);
    bool is_valid = entry && now_ms < entry->token.expires_ms;
    if (is_valid)
        entry->used_ms = now_ms;
    if (is_valid && out)
        *out = entry->token;
    pthread_mutex_unlock(&t->lock);
    return is_valid;
}

/* A leaky bucket, kept as one time (the generic cell rate algorithm): each edit adds its share of a
 * minute, and that time may lie at most a minute ahead. */
int64_t token_table_spend(token_table *t, const token_hash *hash, size_t edits, int64_t now_ns)
{
    int64_t wait_ns = 0;
    pthread_mutex_lock(&t->lock);
    token_entry *entry = *link_to(t, hash);
    if (entry) {
        int64_t cost_ns = (int64_t)((double)edits * MINUTE_NS / entry->token.edits_per_minute);
        int64_t full_at_ns = MAX(entry->full_at_ns, now_ns) + cost_ns;
        wait_ns = MAX(0, full_at_ns - now_ns - MINUTE_NS);
        if (wait_ns == 0)
            entry->full_at_ns = full_at_ns;
    }
    pthread_mutex_unlock(&t->lock);
    return wait_ns;
}

status refuse_ended_token(problem *p)
{
    return refuse(p, STATUS_UNAUTHORIZED,
                  "the token in Authorization: Bearer is wrong, was deleted, or has expired");
}
