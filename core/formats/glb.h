/* core/formats/glb.h: a mesh as binary glTF 2.0, with no extension. */
#pragma once
#include "core/base/buffer.h"
#include "core/meshing/mesh.h"

status glb_write(buffer *out, work *w, const mesh *m);
