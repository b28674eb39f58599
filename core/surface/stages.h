/* core/surface/stages.h: the kernels behind surface_fill. Each fills planes of s that exist. */
#pragma once
#include "core/base/work.h"
#include "core/surface/climate.h"
#include "core/surface/surface_planes.h"

/* `framed` holds heights with one sample more all round, so that neighbours agree on their edge. */
DECLARE_KERNEL(void, surface_normals, const surface *s, const float *framed, float spacing_m);

/* Expects patterns of noise in the planes of temperature and moisture, and the water table in that
 * of the height above water. */
DECLARE_KERNEL(void, surface_traits, const surface *s, const climate *c, float sea_level);

DECLARE_KERNEL(void, surface_weigh, const surface *s, const palette *p);

/* Lays what brushes painted over the weights, and over `paint` if it has that. A coat may be
 * NULL. */
DECLARE_KERNEL(void, surface_paint, const surface *s, int32_t *const *coats);

DECLARE_KERNEL(void, surface_color, const surface *s, const palette *p);
