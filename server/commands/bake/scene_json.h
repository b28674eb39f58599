/* server/commands/bake/scene_json.h: the JSON of a scene's GLB.
 *
 * It is SCENE_JSON_START, then a node for each object, and then the rest. Objects are plain nodes
 * that share meshes. EXT_mesh_gpu_instancing would be smaller, but Blender reads it only from
 * version 4. */
#pragma once
#include "core/objects/object.h"
#include "server/commands/bake/bake.h"

#define SCENE_JSON_START "{\"asset\":{\"version\":\"2.0\",\"generator\":\"terraind\"},\"nodes\":["

/* A scene's geometries. The last is the first of one for each kind of object. */
enum { SCENE_GROUND, SCENE_WATER, SCENE_RIVERS, SCENE_ROADS, SCENE_PLACEHOLDER };

typedef struct {
    const char *name;
    const float *color;
    size_t vertex_size, vertex_count, index_count;
    float min[3], max[3];
} geometry;

void scene_print_node(buffer *out, const bake *b, const object *o, const char *id);

/* The binary chunk must hold each geometry's vertices and then its indices, in their order, and
 * last the ground's texture. Returns the sum of their sizes. */
uint64_t scene_print_rest(buffer *out, const bake *b, const geometry *all, uint64_t texture_size);
