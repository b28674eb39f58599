/* core/objects/object.h: one tree, rock or hut, and a list of them. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OBJECTS_MAX_LOD 4

#define PLACED (-2) /* In place of the attempt of an object that a stroke has planted. */

/* Names one object in a world, at every lod. */
typedef struct {
    int kind;
    int attempt;  /* Of a counted kind; -1 for a scattered one. */
    int64_t x, z; /* Its cell, or its lod-0 tile if it is counted. See also placed_id. */
    uint32_t key; /* Its kind's, which then stands for the kind in the id's text. Otherwise 0. */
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

static inline bool object_ids_equal(object_id a, object_id b)
{
    return a.kind == b.kind && a.attempt == b.attempt && a.x == b.x && a.z == b.z;
}

/* NULL if it is not there. */
static inline const object *object_list_find(const object_list *list, object_id id)
{
    for (size_t k = 0; k < list->count; k++)
        if (object_ids_equal(list->items[k].id, id))
            return &list->items[k];
    return NULL;
}
