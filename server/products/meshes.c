/* server/products/meshes.c: the products that are made of triangles. */
#include "core/formats/glb.h"
#include "core/meshing/tile_mesh.h"
#include "server/products/product.h"

static status make_mesh_glb(const order *o, const world *wd, work *w, rect tile, buffer *out)
{
    mesh m;
    (void)o;
    TRY(tile_mesh(wd, w, tile, &m));
    return glb_write(out, w, &m);
}

const product mesh_glb = {"mesh.glb", "model/gltf-binary", "The surface as glTF, with skirts",
                          .compresses = true, .make_tile = make_mesh_glb};
