/* core/products/meshes.c: the products that are made of triangles. */
#include "core/meshing/chunk_mesh.h"
#include "core/meshing/tile_mesh.h"
#include "core/products/formats/glb.h"
#include "core/products/formats/mesh_bin.h"
#include "core/products/request.h"
#include "core/volume/chunks.h"

#define GLB_TYPE "model/gltf-binary"
#define MAX_VERTICES 420000 /* Only flat shading can need more: the full grid of a 512 tile. */
#define BYTES_PER_VERTEX 56 /* With its share of the indices, and without its weights. */
#define BYTES_PER_PACK 8
#define LARGE_MESH_BYTES ((size_t)2 << 20)

typedef struct {
    float error;
    bool holes;
    mesh_style style;
} mesh_options;

#define STYLE(member, type) FIELD_AT(#member, mesh_options, style.member, type)

/* Each product takes the first few of these. */
static const field mesh_fields[] = {
    {FIELD(mesh_options, error, NUMBER), .fallback = NAN, .max = 1e6,
     .help = "The most that the mesh may miss a sample by, in metres; by default a quarter of the "
             "lod's spacing. 0 gives the full grid"},
    {FIELD(mesh_options, holes, FLAG),
     .help = "Leaves out the columns whose chunks chunks.json lists"},
    {STYLE(shading, CHOICE), CHOICES("smooth", "flat"),
     .help = "Flat gives each face one normal and colour"},
    {STYLE(tangents, FLAG), .help = "Adds tangents, for normal maps"},
    {STYLE(uv_scale, NUMBER), .fallback = NAN, .min = 0.01, .max = 1e9,
     .help = "Metres to one repeat of a texture; by default it covers the tile once"},
    {STYLE(winding, CHOICE), CHOICES("ccw", "cw"), .help = "The order of a front face's corners"},
};

static const schema collider_options = {
    .size = sizeof(mesh_options), mesh_fields, .field_count = 2};
static const schema glb_options = {.size = sizeof(mesh_options), mesh_fields, .field_count = 5};
static const schema bin_options = {SCHEMA(mesh_options, mesh_fields)};

extern const product collider_glb, mesh_bin;

static status write_mesh(const product_request *r, work *w, const mesh *m, buffer *out)
{
    mesh_style style = ((const mesh_options *)r->options)->style;
    style.bare = r->product == &collider_glb;
    styled_mesh styled = mesh_styled(m, style);
    if (r->take_mesh)
        return r->take_mesh(r, &styled);
    if (styled.vertex_count > MAX_VERTICES)
        return STATUS_TOO_MANY_VERTICES;
    return r->product == &mesh_bin ? mesh_bin_write(out, &styled) : glb_write(out, w, &styled);
}

static status make_tile_mesh(const product_request *r, const world *wd, work *w, rect tile,
                             buffer *out)
{
    const mesh_options *asked = (const mesh_options *)r->options;
    tile_mesh_options options = {isnan(asked->error) ? (float)world_spacing(wd, tile.lod) / 4
                                                     : asked->error,
                                 .bare = r->product == &collider_glb};
    bool *holes = NULL;
    if (asked->holes)
        TRY(chunks_find_holes(wd, w, tile_columns(tile), &holes));
    options.holes = holes;

    mesh m;
    TRY(tile_mesh(wd, w, tile, options, &m));
    return write_mesh(r, w, &m, out);
}

static status make_chunk_mesh(const product_request *r, const world *wd, work *w, box chunk,
                              buffer *out)
{
    mesh m;
    TRY(chunk_mesh(wd, w, chunk, r->product == &collider_glb, &m));
    return write_mesh(r, w, &m, out);
}

/* Options can make a mesh twenty times its usual size. Such a one is a kind of work of its own. */
static void weigh_tile_mesh(product_request *r, const mesh_options *asked, int lod)
{
    const world *wd = r->world;
    size_t cells = (size_t)wd->recipe->tile_size * (size_t)wd->recipe->tile_size;
    bool is_flat = asked->style.shading != 0, is_fine = asked->error < world_spacing(wd, lod) / 4;
    size_t vertices = is_flat ? MIN(6 * cells, MAX_VERTICES) : is_fine ? cells : cells / 4;

    int packs = packs_for((int)wd->recipe->palette.materials.count);
    size_t bytes = vertices * (BYTES_PER_VERTEX + BYTES_PER_PACK * (size_t)packs);
    if (bytes > LARGE_MESH_BYTES) {
        r->kind = WORK_LARGE_MESH;
        r->peak_bytes = bytes;
    }
}

static status prepare_mesh(product_request *r, int lod)
{
    const mesh_options *asked = (const mesh_options *)r->options;
    bool is_chunk = url_segment(r->url, "y");
    if (!is_chunk)
        weigh_tile_mesh(r, asked, lod);
    if (is_chunk && (asked->holes || !isnan(asked->error)))
        return refuse(r->problem, STATUS_INVALID, "%s is for tiles; a chunk's mesh is always whole",
                      asked->holes ? "holes" : "error");
    r->reads |= asked->holes ? READS(VOLUME) : 0;
    return STATUS_OK;
}

#define MESH_PRODUCT                                                                 \
    .compresses = true, .is_mesh = true, .kind = WORK_MESH, .reads = READS(SURFACE), \
    .prepare = prepare_mesh, .make_tile = make_tile_mesh, .make_chunk = make_chunk_mesh

const product mesh_glb = {"mesh.glb", GLB_TYPE, "The surface as glTF, with skirts",
                          .options = &glb_options, MESH_PRODUCT};
const product collider_glb = {"collider.glb", GLB_TYPE,
                              "The surface as glTF, with positions only and no skirts",
                              .options = &collider_options, MESH_PRODUCT};
const product mesh_bin = {"mesh.bin", RAW_TYPE, "The surface as a header and plain arrays",
                          .options = &bin_options, MESH_PRODUCT};
