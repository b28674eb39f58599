/* core/products/formats/answers_json.h: the answers to queries, as JSON values. */
#pragma once
#include "core/base/buffer.h"
#include "core/queries/points.h"
#include "core/queries/rays.h"

void point_json_write(buffer *out, const recipe *r, const ground_point *p);
void hit_json_write(buffer *out, const ray *r, const ray_hit *hit);
