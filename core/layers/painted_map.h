/* core/layers/painted_map.h: a named field that a designer has painted, from 0 (black) to 1
 * (white). It is 0 beyond its image. */
#pragma once
#include "core/layers/placed_image.h"

#define MAX_MAPS 8

typedef struct {
    char name[NAME_SIZE];
    placed_image image;
    int alpha;
    bool is_read;
    bool is_trait; /* A zone or the climate reads it. */
} painted_map;

/* In the order of their names. */
typedef struct painted_maps {
    painted_map *items;
    size_t count;
} painted_maps;

extern const field painted_map_item;

/* For the `finish` of whatever names a map. */
status painted_map_find(builder *b, const char *name, int *index);

/* The same for a zone or the climate, whose maps a surface samples with its other traits. */
status painted_map_find_trait(builder *b, const char *name, int *index);

/* Allocates a plane in scratch. `spacing_m` is that of lod 0. */
status painted_map_sample(const painted_map *m, double spacing_m, work *w, rect area, float **out);
