/* core/brushes/brush.h: what a brush provides. To add one, write a file and add its row to brush.c.
 *
 * A brush is pure: a world and a stroke in, changed blocks out. What it computes is final once it
 * is released, since an export is replayed through it. */
#pragma once
#include "core/edits/draft.h"
#include "core/objects/objects.h"

typedef enum { FALLOFF_SMOOTH, FALLOFF_LINEAR, FALLOFF_CONSTANT } falloff;

/* What every round brush has. Its parameters start with one. */
typedef struct {
    int target; /* edit_target */
    double center[3], radius;
    int falloff;
} stroke_shape;

extern const schema stroke_shape_schema;

/* A batch that is being applied. */
typedef struct {
    world world; /* Sees the strokes so far. */
    draft *draft;
    work *work;
    problem *problem;
    int64_t samples_left;
} canvas;

/* What one stroke reached. */
typedef struct {
    edit_target target;
    box samples;       /* Of lod 0. Only the volume's have a y. */
    interval heights;  /* Metres between which the surface was, or now is. */
    object_id removed; /* If the target is the objects. */
} change;

typedef struct {
    schema schema; /* Comes first: an edit's variant points here. */
    status (*apply)(const void *params, canvas *c, change *out);
} brush_type;

#define MAX_EDITS 1000
#define MAX_EDIT_SAMPLES (1 << 23) /* In the boxes around one batch's strokes. */

typedef struct {
    LIST(variant) edits;
} edit_batch;

extern const schema edit_batch_schema;

/* Applies the edits in order to a new draft over wd->edits. `changes` gets one for each. */
status batch_apply(const edit_batch *batch, const world *wd, work *w, draft *d, change *changes,
                   problem *p);

/* Finds the samples that a stroke holds, and counts them against the batch's limit. */
status stroke_begin(const stroke_shape *shape, canvas *c, change *out);

/* Metres from the stroke's centre to a sample; for the surface, as on a map. */
double stroke_distance(const stroke_shape *shape, double spacing_m, int64_t x, int64_t y,
                       int64_t z);

/* From 1 at the centre to 0 outside. */
double stroke_weight(const stroke_shape *shape, double distance_m);

/* The strength of the brushes for which it is a share. */
#define SHARE_FIELD(owner) \
    FIELD(owner, strength, NUMBER), .fallback = 1, .max = 1, .help = "From 0 to 1"
#define SHAPE_FIELD(owner) FIELD(owner, shape, INCLUDE), .schema = &stroke_shape_schema
