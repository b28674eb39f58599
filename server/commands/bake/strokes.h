/* server/commands/bake/strokes.h: the pads and paths that brushes have built in a saved world. */
#pragma once
#include "core/base/buffer.h"
#include "server/store/store.h"

/* Appends a `feature` for each such stroke that has not been undone, in their order. Their lists
 * live in the pool. The snapshot is attached, or else is a seed world's. */
status strokes_list_features(const snapshot *snap, pool *memory, buffer *out, problem *p);
