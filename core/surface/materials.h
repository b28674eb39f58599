/* core/surface/materials.h: what covers the ground, and what colour it is. */
#pragma once
#include "core/surface/zone.h"

#define MAX_TINTS 16
#define MAX_MATERIALS 16

/* As bytes, weights go in packs of four. */
#define MAX_PACKS (MAX_MATERIALS / 4)

static inline int packs_for(int material_count)
{
    return (material_count + 3) / 4;
}

typedef struct {
    float color[3];
    zone zone;
} tint;

typedef struct {
    char name[NAME_SIZE];
    float color[3];
    bool has_color; /* If not, `color` goes by its name. */
    zone_list where;
    LIST(tint) tints;
} material;

typedef struct {
    float height;
    float color[3];
} gradient_stop;

/* The first material lies everywhere, and each later one covers those before it where it belongs.
 * So the weights sum to one, whatever gaps the zones leave. */
typedef struct {
    LIST(material) materials;
    LIST(gradient_stop) gradient;
} palette;

extern const schema palette_schema;

/* By its name, or its number from 0. */
status palette_find(const palette *p, const char *name, int *out, problem *why);
