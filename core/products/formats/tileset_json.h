/* core/products/formats/tileset_json.h: a world's meshes as a quadtree of 3D Tiles 1.1.
 *
 * A tileset holds a few levels, and ends in references to further tilesets. Its URIs are relative,
 * and expect the places that are named here, with the meshes in tiles/ beside 3d/. Each ends
 * with `query`. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"
#include "core/world.h"

/* 3d/tileset.json: the four coarse tiles that meet at the origin. */
status tileset_json_write_root(const world *wd, work *w, const char *query, buffer *out);

/* 3d/{lod}/{x}/{z}.json: one tile and what lies under it. */
status tileset_json_write_branch(const world *wd, work *w, rect tile, const char *query,
                                 buffer *out);
