/* core/layers/curve.h: a smooth function through given points, for terraces and plateaus. */
#pragma once
#include "core/base/work.h"
#include "core/schema/field.h"

#define CURVE_MAX_POINTS 32

typedef struct {
    float in, out;
} curve_point;

typedef struct {
    float start, per_unit;
    float linear, quadratic, cubic;
} curve_piece;

/* Never overshoots its points, and is level beyond the first and the last. */
typedef struct {
    LIST(curve_point) points;
    curve_piece pieces[CURVE_MAX_POINTS - 1];
} curve;

/* A list of [in, out], to be included in a table of fields. */
extern const schema curve_schema;

/* plane = c(plane), for a curve that has points. */
DECLARE_KERNEL(void, curve_apply, const curve *c, rect area, float *plane);
