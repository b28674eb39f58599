/* core/products/mesh_options.h: what a GLB's query may say of how its vertices are stored. */
#pragma once
#include "core/meshing/styled_mesh.h"
#include "core/products/request.h"

enum { COMPRESSION_NONE, COMPRESSION_MESHOPT };

typedef struct {
    float error;
    bool holes;
    int compression;
    mesh_style style;
} mesh_options;

/* `compression`, and the attributes that can be left out. */
extern const schema mesh_encoding_options;

status mesh_check_encoding(const product_request *r, const mesh_options *asked);

/* Adds those that differ from their defaults to a query, which is empty or starts with "?". */
void mesh_encoding_print(buffer *query, const mesh_options *asked);
