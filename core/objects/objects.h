/* core/objects/objects.h: the trees, rocks and huts of a tile. */
#pragma once
#include "core/objects/object.h"
#include "core/surface/surface.h"

/* The ground that objects_place needs for a tile. */
rect objects_ground(const world *wd, rect tile);

/* Allocates the list in scratch. `ground` is filled up to its traits. */
status objects_place(const world *wd, work *w, rect tile, const surface *ground, object_list *out);

/* The lod-0 tile that would hold an object with this id. */
rect object_tile(const world *wd, object_id id);

/* Fills the unedited ground, and places the objects on it. */
status objects_of_tile(const world *wd, work *w, rect tile, object_list *out);

/* False if a tile of lod 0 surely generates none of a kind. For a sparse kind that is quick to
 * see. */
status objects_may_stand(const world *wd, work *w, rect tile, int kind, bool *may);
