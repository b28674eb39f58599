/* core/meshing/triangulate.h: few triangles over a tile's heights, within a true bound. */
#pragma once
#include "core/base/work.h"
#include "core/meshing/triangulation.h"

/* Samples by their plane index. All of those on the border are used, and all around a hole, so that
 * whatever lies beyond meets the mesh at every sample. */
typedef struct {
    uint32_t *corners;
    size_t count;
} triangle_list;

/* Allocates the list in scratch. */
status triangulate(const triangulation *t, work *w, triangle_list *out);
