/* server/flights.h: replies that are being made, so that equal requests share one job.
 * Thread-safe. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

#include "cache/blob.h"

#define FLIGHT_BUCKETS 256

typedef struct passenger {
    cache_key key;
    struct passenger *next;      /* The next leader in a bucket, or the next follower. */
    struct passenger *followers; /* Of a leader. */
} passenger;

typedef struct {
    pthread_mutex_t lock;
    passenger *leaders[FLIGHT_BUCKETS];
} flights;

void flights_init(flights *f);
void flights_release(flights *f);

/* True if it leads, and must then land. A follower belongs to its leader from now on. */
bool flights_board(flights *f, passenger *p, cache_key key);

/* Ends a leader's flight, and returns its followers. */
passenger *flights_land(flights *f, passenger *leader);
