/* core/brushes/removal.h: taking objects away and bringing them back, for any brush.
 *
 * What a stroke reports as removed is what stood there until then. So call these before the stroke
 * moves the ground. */
#pragma once
#include "core/brushes/brush.h"

/* Decides by an object's id, x, z or radius, and not by its y. */
typedef bool object_test(const void *context, const object *o);

/* The cells that touch any of the samples. A cell is named by its north-west sample, so they start
 * one earlier. */
static inline rect cells_around(rect samples)
{
    return (rect){0, samples.x - 1, samples.z - 1, samples.width + 1, samples.height + 1};
}

/* Removes the objects that pass the test, of those whose centre is in a cell of `area`, which is of
 * lod 0. Adds a change of its own, unless the recipe has no objects. */
status objects_clear(canvas *c, rect area, object_test *test, const void *context);

/* The same in the area of a change of objects that the brush has added itself. */
status objects_clear_change(canvas *c, change *out, object_test *test, const void *context);

/* As objects_clear, but it brings back the generated objects that were removed, and takes placed
 * ones away. */
status objects_restore(canvas *c, rect area, object_test *test, const void *context);

/* canvas_reach for objects, with the height of the ground in the area's middle. */
status objects_reach(canvas *c, rect area, change **out);

/* Removes these objects of the change's area, and has it report those that still stood. Leaves only
 * those in the list. */
status objects_take(canvas *c, object_list *list, change *out);
