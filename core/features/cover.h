/* core/features/cover.h: which samples the tops of shapes cover, and with what. */
#pragma once
#include "core/features/placed_shape.h"

/* Planes over `area`. */
typedef struct {
    rect area;
    float *share;    /* From 0 to 1. */
    float *material; /* Of the shape that covers most, and of the last among equals. */
} shape_cover;

typedef struct {
    float margin_m, fade_m; /* A top counts in full this far out, and then fades over this. */
    bool is_paving; /* Only tops of a material count, and those narrower than the fade for less. */
} cover_rule;

static inline cover_rule paving_rule(double spacing_m)
{
    return (cover_rule){.fade_m = (float)spacing_m, .is_paving = true};
}

/* Allocates the planes in scratch. */
status cover_draw(shape_cover *out, work *w, shape_list shapes, cover_rule rule, rect area,
                  double spacing_m);

DECLARE_KERNEL(void, cover_add, const shape_cover *c, const placed_shape *s,
               const cover_rule *rule);

/* Lays the cover over a plane of weights for each material, where it is dry. */
DECLARE_KERNEL(void, cover_pave, const shape_cover *c, const float *water, float *const *weights,
               int material_count);
