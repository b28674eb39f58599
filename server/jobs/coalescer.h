/* server/jobs/coalescer.h: lets equal requests share one job. The first leads, and those that come
 * while it works follow it. Thread-safe. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

#include "core/base/digest.h"

#define COALESCER_BUCKETS 256

typedef struct member {
    digest key;
    bool leads;
    struct member *next;      /* The next leader in a bucket, or the next follower. */
    struct member *followers; /* Of a leader. */
} member;

typedef struct {
    pthread_mutex_t lock;
    member *leaders[COALESCER_BUCKETS];
} coalescer;

void coalescer_init(coalescer *c);
void coalescer_release(coalescer *c);

/* Makes m the leader for the key. False if another is. */
bool coalescer_lead(coalescer *c, member *m, digest key);

/* The same, but if another leads, m follows it, and belongs to it from now on. */
bool coalescer_lead_or_follow(coalescer *c, member *m, digest key);

/* Ends m's lead, if it has it, and returns its followers. */
member *coalescer_disband(coalescer *c, member *m);
