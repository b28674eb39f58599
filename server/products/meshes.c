/* server/products/meshes.c: the products that are made of triangles. */
#include "core/formats/glb.h"
#include "core/formats/mesh_bin.h"
#include "core/meshing/tile_mesh.h"
#include "server/products/product.h"

#define GLB_TYPE "model/gltf-binary"

typedef struct {
    float error;
    mesh_style style;
} mesh_options;

#define STYLE(member, type) FIELD_AT(#member, mesh_options, style.member, type)

/* Each product takes the first few of these. */
static const field mesh_fields[] = {
    {FIELD(mesh_options, error, NUMBER), .fallback = NAN, .max = 1e6,
     .help = "The most that the mesh may miss a sample by, in metres; by default a quarter of the "
             "lod's spacing. 0 gives the full grid"},
    {STYLE(shading, CHOICE), CHOICES("smooth", "flat"),
     .help = "Flat gives each face one normal and colour"},
    {STYLE(tangents, FLAG), .help = "Adds tangents, for normal maps"},
    {STYLE(uv_scale, NUMBER), .fallback = NAN, .min = 0.01, .max = 1e9,
     .help = "Metres to one repeat of a texture; by default it covers the tile once"},
    {STYLE(winding, CHOICE), CHOICES("ccw", "cw"), .help = "The order of a front face's corners"},
};

static const schema collider_options = {
    .size = sizeof(mesh_options), mesh_fields, .field_count = 1};
static const schema glb_options = {.size = sizeof(mesh_options), mesh_fields, .field_count = 4};
static const schema bin_options = {SCHEMA(mesh_options, mesh_fields)};

extern const product collider_glb, mesh_bin;

static status write_mesh(const order *o, work *w, const mesh *m, buffer *out)
{
    mesh_style style = ((const mesh_options *)o->options)->style;
    style.bare = o->product == &collider_glb;
    styled_mesh styled = mesh_styled(m, style);
    return o->product == &mesh_bin ? mesh_bin_write(out, &styled) : glb_write(out, w, &styled);
}

static status make_tile_mesh(const order *o, const world *wd, work *w, rect tile, buffer *out)
{
    const mesh_options *asked = (const mesh_options *)o->options;
    tile_mesh_options options = {isnan(asked->error) ? (float)world_spacing(wd, tile.lod) / 4
                                                     : asked->error,
                                 .bare = o->product == &collider_glb};
    mesh m;
    TRY(tile_mesh(wd, w, tile, options, &m));
    return write_mesh(o, w, &m, out);
}

#define MESH_PRODUCT .compresses = true, .make_tile = make_tile_mesh

const product mesh_glb = {"mesh.glb", GLB_TYPE, "The surface as glTF, with skirts",
                          .options = &glb_options, MESH_PRODUCT};
const product collider_glb = {"collider.glb", GLB_TYPE,
                              "The surface as glTF, with positions only and no skirts",
                              .options = &collider_options, MESH_PRODUCT};
const product mesh_bin = {"mesh.bin", RAW_TYPE, "The surface as a header and plain arrays",
                          .options = &bin_options, MESH_PRODUCT};
