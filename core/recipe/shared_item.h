/* core/recipe/shared_item.h: a large thing that recipes are made of, which several may hold. */
#pragma once
#include <jansson.h>

#include "core/base/digest.h"
#include "core/base/pool.h"
#include "core/base/status.h"

/* Immutable once it is made. */
typedef struct shared_item {
    void *value;
    pool memory;  /* Holds the value, */
    json_t *text; /* unless it is a JSON string. */
    void (*release)(struct shared_item *self);
} shared_item;

typedef status shared_maker(const void *context, shared_item *out, problem *p);

/* Gives a new reference to the item of that name, which it makes if need be. */
typedef status shared_getter(digest name, shared_maker *make, const void *context,
                             shared_item **out, problem *p);

/* The getter that shares nothing. */
shared_getter unshared_get;

static inline size_t shared_bytes(const shared_item *item)
{
    return item->memory.bytes + json_string_length(item->text);
}
