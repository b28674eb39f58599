/* core/products/formats/glb.h: a mesh as binary glTF 2.0, with no extension. */
#pragma once
#include "core/base/buffer.h"
#include "core/meshing/styled_mesh.h"

status glb_write(buffer *out, work *w, const styled_mesh *s);
