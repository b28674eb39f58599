/* core/products/meshes.c: the products that are made of triangles. */
#include "core/meshing/chunk_mesh.h"
#include "core/meshing/tile_mesh.h"
#include "core/products/formats/glb.h"
#include "core/products/formats/mesh_bin.h"
#include "core/products/mesh_options.h"
#include "core/volume/chunks.h"

#define GLB_TYPE "model/gltf-binary"
#define MAX_VERTICES 420000 /* Only flat shading can need more: the full grid of a 512 tile. */
#define BYTES_PER_VERTEX 56 /* With its share of the indices, and without its weights. */
#define BYTES_PER_PACK 8
#define LARGE_MESH_BYTES ((size_t)2 << 20)

#define MOST_ROUNDING (0.51 / POSITION_STEPS) /* Of a compressed position, in spacings. */

#define STYLE(member, type) FIELD_AT(#member, mesh_options, style.member, type)

static const field triangle_fields[] = {
    {FIELD(mesh_options, error, NUMBER), .fallback = NAN, .max = 1e6,
     .help = "The most that the mesh may miss a sample by, in metres; by default a quarter of the "
             "lod's spacing. 0 gives the full grid"},
    {FIELD(mesh_options, holes, FLAG),
     .help = "Leaves out the columns whose chunks chunks.json lists"},
};

static const field look_fields[] = {
    {STYLE(shading, CHOICE), CHOICES("smooth", "flat"),
     .help = "Flat gives each face one normal and colour"},
    {STYLE(tangents, FLAG), .help = "Adds tangents, for normal maps"},
    {STYLE(uv_scale, NUMBER), .fallback = NAN, .min = 0.01, .max = 1e9,
     .help = "Metres to one repeat of a texture; by default it covers the tile once"},
};

/* A collider takes only the first of these. */
static const field encoding_fields[] = {
    {FIELD(mesh_options, compression, CHOICE), CHOICES("none", "meshopt"),
     .help = "meshopt needs EXT_meshopt_compression and KHR_mesh_quantization of the client"},
    {STYLE(normals, FLAG), .fallback = true, .help = "0 leaves out the normals"},
    {STYLE(uvs, FLAG), .fallback = true, .help = "0 leaves out the texture coordinates"},
    {STYLE(colors, FLAG), .fallback = true, .help = "0 leaves out the colours"},
    {STYLE(weights, FLAG), .fallback = true, .help = "0 leaves out the materials' weights"},
};

const schema mesh_encoding_options = {SCHEMA(mesh_options, encoding_fields)};
static const schema compression_option = {.fields = encoding_fields, .field_count = 1},
                    triangle_options = {SCHEMA(mesh_options, triangle_fields)},
                    look_options = {SCHEMA(mesh_options, look_fields)};

#define WITH(options)                               \
    {                                               \
        .type = FIELD_INCLUDE, .schema = &(options) \
    }

static const field collider_fields[] = {WITH(triangle_options), WITH(compression_option)};
static const field glb_fields[] = {WITH(triangle_options), WITH(look_options),
                                   WITH(mesh_encoding_options)};
static const field bin_fields[] = {
    WITH(triangle_options),
    WITH(look_options),
    {STYLE(winding, CHOICE), CHOICES("ccw", "cw"), .help = "The order of a front face's corners"},
};

static const schema collider_options = {SCHEMA(mesh_options, collider_fields)},
                    glb_options = {SCHEMA(mesh_options, glb_fields)},
                    bin_options = {SCHEMA(mesh_options, bin_fields)};

extern const product collider_glb, mesh_bin;

/* The spacing, or 0 if positions are not rounded. A small error has no room for it. */
static double rounding_grid(const mesh_options *asked, double spacing_m)
{
    bool is_exact =
        asked->compression == COMPRESSION_NONE || asked->error < spacing_m / POSITION_STEPS;
    return is_exact ? 0 : spacing_m;
}

static status write_mesh(const product_request *r, work *w, const mesh *m, double spacing_m,
                         buffer *out)
{
    const mesh_options *asked = (const mesh_options *)r->options;
    styled_mesh styled = mesh_styled(m, asked->style);
    if (r->take_mesh)
        return r->take_mesh(r, &styled);
    if (styled.vertex_count > MAX_VERTICES)
        return STATUS_TOO_MANY_VERTICES;
    if (asked->compression != COMPRESSION_NONE)
        return r->compress_mesh(out, w, &styled, rounding_grid(asked, spacing_m));
    return r->product == &mesh_bin ? mesh_bin_write(out, &styled) : glb_write(out, w, &styled);
}

static status make_tile_mesh(const product_request *r, const world *wd, work *w, rect tile,
                             buffer *out)
{
    const mesh_options *asked = (const mesh_options *)r->options;
    double spacing_m = world_spacing(wd, tile.lod);
    float error_m = isnan(asked->error) ? (float)spacing_m / 4 : asked->error;
    tile_mesh_options options = {error_m - (float)(MOST_ROUNDING * rounding_grid(asked, spacing_m)),
                                 .bare = r->product == &collider_glb,
                                 .colorless = !asked->style.colors && !asked->style.weights};
    bool *holes = NULL;
    if (asked->holes)
        TRY(chunks_find_holes(wd, w, tile_columns(tile), &holes));
    options.holes = holes;

    mesh m;
    TRY(tile_mesh(wd, w, tile, options, &m));
    return write_mesh(r, w, &m, spacing_m, out);
}

static status make_chunk_mesh(const product_request *r, const world *wd, work *w, box chunk,
                              buffer *out)
{
    mesh m;
    TRY(chunk_mesh(wd, w, chunk, r->product == &collider_glb, &m));
    return write_mesh(r, w, &m, world_spacing(wd, chunk.area.lod), out);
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

status mesh_check_encoding(const product_request *r, const mesh_options *asked)
{
    if (asked->style.tangents && !asked->style.normals)
        return refuse(r->problem, STATUS_INVALID, "tangents need normals, but normals is 0");
    if (asked->compression != COMPRESSION_NONE && !r->compress_mesh)
        return refuse(r->problem, STATUS_INVALID,
                      "compression is for meshes that a daemon sends; leave it out for one that "
                      "the library makes");
    return STATUS_OK;
}

void mesh_encoding_print(buffer *query, const mesh_options *asked)
{
    if (asked->compression != COMPRESSION_NONE)
        buffer_printf(query, "%ccompression=meshopt", query->size ? '&' : '?');
    for (const field *f = encoding_fields; f < encoding_fields + COUNT_OF(encoding_fields); f++)
        if (f->type == FIELD_FLAG && !*((const bool *)asked + f->offset))
            buffer_printf(query, "%c%s=0", query->size ? '&' : '?', f->name);
}

static status prepare_mesh(product_request *r, int lod)
{
    mesh_options *asked = (mesh_options *)r->options;
    mesh_style *style = &asked->style;
    if (r->product == &mesh_bin)
        style->normals = style->uvs = style->colors = style->weights = true;
    TRY(mesh_check_encoding(r, asked));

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
