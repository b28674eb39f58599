/* core/brushes/brush.h: what a brush provides. To add one, write a file and add its row to batch.c.
 *
 * A stroke is one use of a brush, which is one item of a batch's "edits". A brush is pure: a world
 * and a stroke in, changed blocks out. What it computes is final once it is released, since an
 * export is replayed through it. */
#pragma once
#include "core/base/buffer.h"
#include "core/brushes/limits.h"
#include "core/brushes/stroke_shape.h"
#include "core/edits/draft.h"
#include "core/objects/objects.h"

/* What a stroke reached, or one part of it. */
typedef struct {
    edit_target target;
    box samples;        /* Of lod 0. Only the volume's have a y. */
    interval heights;   /* Metres between which the surface was, or now is. */
    bool is_everywhere; /* As a change of recipe is. It then has no samples. */

    /* If the target is the objects. */
    LIST(object_id) removed; /* Only those that were still there. */
    object_id placed;        /* Its attempt is PLACED if there is one. */
    bool adds_objects;       /* So clients must fetch the objects there again. */
} change;

/* What a batch has done. It points into itself, so it must not be moved. */
typedef struct {
    draft draft;      /* Of lod 0. */
    buffer changes;   /* Of `change`. */
    buffer unchanged; /* Of size_t: the strokes that changed nothing. */
    pool pool;
} batch_result;

/* A batch that is being applied. */
typedef struct {
    world world; /* Sees the strokes so far. */
    draft *draft;
    work *work;
    problem *problem;
    batch_result *result;
    int64_t samples_left;
    const stroke_limits *limits; /* NULL for none. */
    stroke_extent extent;        /* Of the present stroke, for the limits. */

    /* A brush sets this if it changed only the density deep in rock or air, where no mesh shows it.
     * The stroke is then reported as unchanged. */
    bool is_unseen;
} canvas;

typedef struct {
    schema schema; /* Comes first: an edit's variant points here. */
    status (*apply)(const void *params, canvas *c);
} brush_type;

#define MAX_EDIT_SAMPLES (1 << 23) /* In all the changes of one batch. */
#define READ_MARGIN 3

/* Adds a change, which the brush may amend until it adds another, and counts its samples against
 * the batch's limit.
 *
 * An undo replays only the batches whose changes lie near what it alters. So a brush calls this
 * before it reads any edits, and writes only within its changes. What it does may depend only on
 * edits of lod 0 within READ_MARGIN samples of them, as seen from above, and on those of objects
 * only if that is the change's target. */
status canvas_reach(canvas *c, edit_target target, box samples, change **out);

/* Checks a stroke's shape against the world and the limits, and calls canvas_reach for the samples
 * that it holds. */
status stroke_begin(const stroke_shape *shape, canvas *c, change **out);

/* The strength of the brushes for which it is a share. */
#define SHARE_FIELD(owner) \
    FIELD(owner, strength, NUMBER), .fallback = 1, .max = 1, .help = "From 0 to 1"
#define SHAPE_FIELD(owner) FIELD(owner, shape, INCLUDE), .schema = &stroke_shape_schema
