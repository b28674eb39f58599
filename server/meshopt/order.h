/* server/meshopt/order.h: a tile's triangles in the order that compresses best. */
#pragma once
#include "core/meshing/mesh.h"

/* Gives a tile's mesh new indices, from scratch. Its skirt stays last. */
status mesh_order_in_bands(mesh *m, work *w, double spacing_m);
