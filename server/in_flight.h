/* server/in_flight.h: the budget that all bodies and replies on their way share. Thread-safe. */
#pragma once
#include <stdbool.h>

#include "cache/blob.h"

#define IN_FLIGHT_BYTES ((int64_t)256 << 20)
#define IN_FLIGHT_STREAMS 64

/* Zeroed, it is empty. */
typedef struct {
    atomic_int_fast64_t bytes;
    atomic_int streams;
} in_flight;

/* What one exchange has taken of it. */
typedef struct {
    size_t body_bytes;
    blob *reply;
    bool has_stream;
} in_flight_share;

/* These are false if there is no room. With `must`, the bytes are counted but never refused. */
bool in_flight_take_body(in_flight *f, in_flight_share *share, size_t more_bytes, bool must);
bool in_flight_take_stream(in_flight *f, in_flight_share *share);

/* In place of the share's body and earlier reply. One that is sent to many is counted once. */
bool in_flight_take_reply(in_flight *f, in_flight_share *share, blob *reply, bool must);

void in_flight_give_back(in_flight *f, in_flight_share *share);

/* Whether it is time to take room from clients that are slow. */
bool in_flight_is_tight(in_flight *f);
