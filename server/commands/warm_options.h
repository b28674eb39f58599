/* server/commands/warm_options.h: the flags of `terraind warm`. */
#pragma once
#include "server/commands/vicinity.h"

#define MAX_WARM_PRODUCTS 32

typedef struct {
    LIST(const char *) at, product;
    const char *lods;
    double radius; /* NAN if not given. */

    place *places;   /* One for each of `at`. */
    lod_set lod_set; /* Empty if not given. */
} warm_options;

extern const schema warm_schema;
