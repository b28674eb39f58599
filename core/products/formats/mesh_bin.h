/* core/products/formats/mesh_bin.h: a mesh as a header and plain arrays. docs/api.md gives the
 * layout. */
#pragma once
#include "core/base/buffer.h"
#include "core/meshing/styled_mesh.h"

status mesh_bin_write(buffer *out, const styled_mesh *s);
