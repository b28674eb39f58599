/* core/queries/footing.h: where a person can stand. */
#pragma once
#include "core/surface/surface.h"

#define GENTLE_NORMAL_Y 0.985f /* 10 degrees. */

typedef enum {
    FOOTING_GENTLE, /* Dry, and nearly level. */
    FOOTING_CLEAR,  /* Also clear of objects, on solid ground and with air above. */
} footing_rule;

/* The surface is filled up to its normals. */
static inline bool is_gentle(const surface *s, size_t at)
{
    return isnan(s->water[at]) && s->normal[1][at] >= GENTLE_NORMAL_Y;
}

typedef struct {
    int64_t i, j; /* A sample of lod 0. */
    float height;
    bool found;
} footing;

/* The footing nearest to lod-0 sample (i, j), within `reach` samples each way. If none is found,
 * it is that sample. */
status footing_find(const world *wd, work *w, int64_t i, int64_t j, int reach, footing_rule rule,
                    footing *out);
