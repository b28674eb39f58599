/* core/queries/route/terrain.h: the fine ground that a search walks on, filled as it is reached. */
#pragma once
#include "core/queries/route/road.h"
#include "core/world.h"

#define TERRAIN_BLOCK_SIDE 64

typedef struct {
    float height;
    float level;    /* Of the river, if there is one. */
    int8_t flow[2]; /* Its direction, 127 long. */
    uint8_t gap;    /* To its water, in quarter metres. */
    uint8_t water;  /* A water_kind. A river takes in its banks. */
} terrain_sample;

typedef struct {
    terrain_sample samples[TERRAIN_BLOCK_SIDE + 1][TERRAIN_BLOCK_SIDE + 1];
} terrain_block;

typedef struct {
    int lod;
    float per_m;
    road_point corner;
    rect blocks;
    terrain_block **filled;
    size_t count;
    pool *memory;
} terrain;

typedef struct {
    float height, gradient2;
    const terrain_sample *nearest;
    bool is_shore; /* A lake or the sea is over it, or a sample away. */
} terrain_spot;

/* It covers `area`, which may be at any lod. */
status terrain_begin(terrain *t, const road_task *task, const world *wd, rect area, pool *memory);

/* The place must lie in the area. */
status terrain_at(terrain *t, const world *wd, work *w, road_point place, terrain_spot *out);
