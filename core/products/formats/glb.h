/* core/products/formats/glb.h: a mesh as binary glTF 2.0. */
#pragma once
#include "core/base/buffer.h"
#include "core/meshing/styled_mesh.h"

enum {
    GL_BYTE = 5120,
    GL_UNSIGNED_BYTE = 5121,
    GL_UNSIGNED_SHORT = 5123,
    GL_FLOAT = 5126,
};

/* In the order in which a vertex holds them. Weights go two to a set of texture coordinates, as
 * engines drop attributes that they do not know. */
typedef enum {
    GLB_POSITION,
    GLB_NORMAL,
    GLB_UV,
    GLB_COLOR,
    GLB_WEIGHTS,
    GLB_TANGENT,
    GLB_ATTRIBUTES
} glb_attribute;

/* As many triangles as 16-bit indices allow. */
typedef struct {
    uint32_t *sources; /* The mesh's vertex for each of its own. */
    uint16_t *indices;
    size_t vertex_count, index_count;
    float min[3], max[3]; /* Of its positions, as they are stored. */
} glb_primitive;

#define MAX_PRIMITIVES 64

/* Where a compressed view lies in the binary chunk. */
typedef struct {
    size_t offset, size;
    const char *filter;
} meshopt_view;

typedef struct {
    const styled_mesh *styled;
    glb_primitive primitives[MAX_PRIMITIVES];
    size_t primitive_count;

    double scale; /* Metres to a stored position's unit. */

    int components[GLB_ATTRIBUTES]; /* 0 for one that is left out. */
    size_t offsets[GLB_ATTRIBUTES], vertex_size;
    int weight_sets;

    /* Optional. Each set of each attribute then has a view of its own, and is not interleaved. The
     * indices' view comes after those, and then the next primitive's. */
    const meshopt_view *compressed;
} glb_file;

/* A file that needs no extension. */
status glb_write(buffer *out, work *w, const styled_mesh *s);

/* The rest is for a writer that stores vertices in another way. It splits the mesh, chooses the
 * components, lays them out, and then writes the head and its bytes. */

status glb_split(glb_file *out, work *w, const styled_mesh *s);

/* Takes a component for every attribute, and drops those that the style leaves out. */
void glb_lay_out(glb_file *f, const int components[GLB_ATTRIBUTES]);

/* In bytes, for one set. */
size_t glb_attribute_size(const glb_file *f, glb_attribute a);

static inline int glb_set_count(const glb_file *f, glb_attribute a)
{
    return !f->components[a] ? 0 : a == GLB_WEIGHTS ? f->weight_sets : 1;
}

#define FOR_EACH_SET(a, set, f)                        \
    for (glb_attribute a = 0; a < GLB_ATTRIBUTES; a++) \
        for (int set = 0; set < glb_set_count(f, a); set++)

/* All that comes before the bytes of the binary chunk, whose size is a multiple of 4. */
status glb_write_head(buffer *out, const glb_file *f, size_t binary_size);

/* glTF's colours are linear. This cubic follows the sRGB curve to 0.2% of white. */
static inline float linear_from_srgb(int level)
{
    float c = (float)level / 255;
    return c * (0.0125229f + c * (0.682171f + c * 0.305306f));
}
