/* server/meshopt/meshopt.h: a GLB with EXT_meshopt_compression and KHR_mesh_quantization. */
#pragma once
#include "core/base/buffer.h"
#include "core/meshing/styled_mesh.h"

/* Call it once, before any thread writes a file. */
void meshopt_start(void);

/* For a product_request's compress_mesh. */
status meshopt_write_glb(buffer *out, work *w, const styled_mesh *s, double spacing_m);
