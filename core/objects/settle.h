/* core/objects/settle.h: what edits and the volume do to objects: they re-seat or drop them. */
#pragma once
#include "core/edits/edits.h"
#include "core/objects/objects.h"

/* Takes the objects that were placed on the tile's unedited ground. */
status objects_settle(const world *wd, work *w, rect tile, object_list *list);

/* The lod-0 sample at or before an object. */
rect object_sample(const world *wd, const object *o);

block_key object_removal_key(const world *wd, const object *o);
