/* server/jobs/coalescer.h: lets equal requests share one job. The first is the leader, and those
 * that come while it works wait for its reply. Thread-safe. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

#include "core/base/digest.h"

#define COALESCER_BUCKETS 256

typedef struct member {
    digest key;
    bool leads;
    struct member *next;    /* The next leader in a bucket, or the next waiter. */
    struct member *waiters; /* Of a leader. */
} member;

typedef struct {
    pthread_mutex_t lock;
    member *leaders[COALESCER_BUCKETS];
} coalescer;

void coalescer_init(coalescer *c);
void coalescer_release(coalescer *c);

/* Makes m the leader for the key. False if another is. */
bool coalescer_lead(coalescer *c, member *m, digest key);

/* The same, but if another leads, m becomes its waiter. The leader's thread may then answer and
 * free m at any moment, so the caller must not touch it again. */
bool coalescer_lead_or_wait(coalescer *c, member *m, digest key);

/* Ends m's lead, if it has it, and returns its waiters. */
member *coalescer_end_lead(coalescer *c, member *m);
