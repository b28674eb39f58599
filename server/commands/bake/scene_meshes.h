/* server/commands/bake/scene_meshes.h: the meshes of a scene, in glTF's axes from its origin. */
#pragma once
#include "server/commands/bake/bake.h"

#define SCENE_TILE_CELLS 128

typedef struct {
    float position[3], normal[3], uv[2];
} ground_vertex;

/* Part of a mesh. A vertex is a ground_vertex or else a position, and an index is a uint32_t. */
typedef struct {
    buffer vertices, indices;
} mesh_part;

/* x and z count tiles from the bake's north-west corner. The texture covers the bake once. */
status mesh_ground_and_water(const bake *b, work *w, int64_t x, int64_t z, mesh_part *ground,
                             mesh_part *water);

/* Edges, from pairs of vec3. Those that meet share a vertex. */
void mesh_lines(const bake *b, const buffer *pieces, mesh_part *out);

/* A plain shape that suits the kind's name, at a scale of 1. Returns its colour: linear RGB. */
const float *mesh_placeholder(const object_kind *kind, mesh_part *out);
