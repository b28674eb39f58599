/* core/objects/settle.h: what edits and the volume do to objects: they add, re-seat or drop
 * them. */
#pragma once
#include "core/objects/objects.h"

/* Takes the objects of the tile's unedited ground, and gives those that the world shows there. The
 * list may move to new scratch. */
status objects_settle(const world *wd, work *w, rect tile, object_list *list);

/* Stands objects on the edited ground, and drops those that were removed, flooded or undermined.
 * They lie between the area's first and last samples. */
status objects_seat(const world *wd, work *w, rect area, object_list *list);
