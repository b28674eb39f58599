/* core/objects/objects.h: the trees, rocks and huts of a tile. */
#pragma once
#include "core/surface/surface.h"

#define OBJECTS_MAX_LOD 4

/* Names one object in a world, at every lod. */
typedef struct {
    int kind;
    int attempt;  /* Of a counted kind; -1 for a scattered one. */
    int64_t x, z; /* Its cell, or its lod-0 tile if it is counted. */
} object_id;

typedef struct {
    object_id id;
    int variant;
    double x, z; /* Metres from the world's origin. */
    float y, yaw, scale, radius;
} object;

typedef struct {
    object *items;
    size_t count;
    double origin_x, origin_z;
    float fraction; /* Of the objects of lod 0. */
} object_list;

/* The ground that objects_place needs for a tile. */
rect objects_ground(const world *wd, rect tile);

/* Takes the list from scratch. `ground` is filled up to its traits. */
status objects_place(const world *wd, work *w, rect tile, const surface *ground, object_list *out);

/* The lod-0 tile that would hold an object with this id. */
rect object_tile(const world *wd, object_id id);

/* Fills the unedited ground, and places the objects on it. */
status objects_of_tile(const world *wd, work *w, rect tile, object_list *out);
