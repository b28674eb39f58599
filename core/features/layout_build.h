/* core/features/layout_build.h: from a recipe's features to their layout. */
#pragma once
#include "core/features/layout.h"

/* `spacing_m` is that of lod 0. The layout lives in the builder's pool. */
status layout_build(const feature_layout **out, const feature_list *features, double spacing_m,
                    builder *b);
