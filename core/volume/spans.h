/* core/volume/spans.h: the heights at which a part of a survey has rock and air.
 *
 * The noise that roughens cavities stays between -1 and 1, so the planes alone settle the sign of
 * most samples. All heights are in metres, and none of this knows of the volume's edits. */
#pragma once
#include "core/volume/columns.h"

/* Of one level of caves. Each may be empty. */
typedef struct {
    interval felt;     /* Outside it, the level changes no density. */
    interval air;      /* Outside it, the level makes no air. */
    interval sure_air; /* The lowest and the highest layer in it each have a sample of air. */
} cave_spans;

typedef struct {
    interval ground;  /* Rock is below its max. Air is above its min, or in a cave. */
    float air_above;  /* Every layer above this has a sample of air. */
    float rock_below; /* Every layer below this has a sample of rock. */
    bool has_overhangs;
    cave_spans caves[MAX_CAVE_LEVELS];
} column_spans;

DECLARE_KERNEL(void, columns_find_spans, const terrain_columns *c, rect part, column_spans *out);
