/* Shapes are not laid one over another, or each one's shoulder would dent the tops before it. A
 * sample takes a mean of their levels, by inverse distance (Shepard 1968). A shape outweighs all
 * others on its own top, and between two, as between the legs of a hairpin, the ground slopes
 * across the whole gap. */
#include "core/features/grading.h"
#include "core/features/shape_distance.h"

/* Of a path's half width: how far in from its edge it blends with a path that it touches. */
#define ROUNDED_SHARE 0.25f

#define END_PENALTY 16.0f /* A piece soon leaves what lies beyond its ends to its neighbours. */

INLINE vfloat pad_weight(vfloat beyond_apron)
{
    return 0.25f / (beyond_apron * beyond_apron + 1e-6f);
}

INLINE vfloat path_weight(const feature_shape *s, shape_offsets o)
{
    /* Like the distance from the edge, but it falls smoothly towards 0 inside. */
    float rounding = ROUNDED_SHARE * s->radius;
    vfloat distance = rounding + vabs(o.edge);
    vfloat nearness = vselect(o.edge < 0, distance * (1 / (rounding * rounding)), 1.0f / distance);

    /* This grows on the middle line, which so keeps its own grade. */
    vfloat beyond = vmax(vabs(o.along) - s->half_length, vall(0)), aside = o.across * o.across;
    return nearness * nearness * (aside + 1.0f) / (aside + END_PENALTY * beyond * beyond + 0.01f);
}

void KERNEL(grading_add)(const grading *planes, const placed_shape *placed)
{
    const grading g = *planes;
    const placed_shape p = *placed;
    const feature_shape *s = &p.shape;
    float per_m = 1 / (s->shoulder - s->apron);

    FOR_EACH_VECTOR_NEAR (i, j, p) {
        shape_offsets o = shape_offsets_at(&p, i, j);
        vfloat beyond_apron = o.edge - s->apron, pull = vsmoothstep(1.0f - beyond_apron * per_m);
        if (!vany(pull > 0))
            continue;

        size_t at = (size_t)j * rect_stride(g.frame) + (size_t)i;
        vfloat level = s->level + s->grade * vclamp(o.along, -s->half_length - s->behind,
                                                    s->half_length + s->ahead);
        vfloat weight =
            vwhere(pull > 0, pull * (s->is_pad ? pad_weight(beyond_apron) : path_weight(s, o)));
        vstore(g.weights + at, vload(g.weights + at) + weight);
        vstore(g.levels + at, vload(g.levels + at) + weight * level);
        vstore(g.pull + at, vmax(vload(g.pull + at), pull));
        if (s->is_pad) {
            vstore(g.pad_pull + at, vmax(vload(g.pad_pull + at), pull));
            vstore(g.pad_top + at, vselect(beyond_apron <= 0, level, vload(g.pad_top + at)));
        }
    }
}

typedef struct {
    vfloat highest_water, lowest_pad;
} surroundings;

/* Of each sample and the eight around it. */
INLINE surroundings surroundings_at(const grading *g, const float *water, size_t framed)
{
    size_t stride = rect_stride(g->frame);
    surroundings s = {vall(-INFINITY), vall(INFINITY)};
    for (size_t row = framed - stride; row <= framed + stride; row += stride)
        for (size_t at = row - 1; at <= row + 1; at++) {
            s.highest_water = vmax(vload(water + at), s.highest_water);
            s.lowest_pad = vmin(vload(g->pad_top + at), s.lowest_pad);
        }
    return s;
}

/* `at` counts in the ground's planes, and `framed` in those with a margin. */
INLINE void finish_vector(const grading *g, const graded_ground *ground, size_t at, size_t framed)
{
    vfloat before = vload(ground->height_before + framed);
    vfloat water = vload(ground->water_before + framed), sea = vall(ground->sea_level);
    vfloat weights = vload(g->weights + framed), top = vload(g->pad_top + framed);
    surroundings near = surroundings_at(g, ground->water_before, framed);
    vint wet = water > before, on_pad = top<INFINITY, pulled = weights> 0;
    vint is_dike = (water > near.lowest_pad) & (water > sea);

    vfloat height = before;
    if (vany(pulled | is_dike)) {
        vfloat level = vload(g->levels + framed) / weights;
        vint is_spared = ground->pools ? wet & ~(vload(ground->pools + framed) > 0) : wet;
        vfloat pull = vselect(is_spared, vload(g->pad_pull + framed), vload(g->pull + framed));
        height = vselect(pulled & (pull > 0), vlerp(level, before, 1.0f - pull), before);

        /* No bed is deepened, and no bank is cut below the river or lake that it holds. */
        vfloat bank = vselect(near.highest_water > sea, vmin(near.highest_water, before), height);
        height = vmax(height, vselect(is_dike, near.highest_water, vselect(wet, before, bank)));
        height = vselect(on_pad, top, height);
        height =
            vselect(height != before, vclamp(height, ground->range.min, ground->range.max), before);

        vfloat brim = vselect(on_pad, sea, vmax(water, sea));
        water =
            vselect(on_pad | (height != before), vselect(height < brim, brim, vall(NAN)), water);
    }
    vstore(ground->height + at, height);
    vstore(ground->water + at, water);
}

void KERNEL(grading_finish)(const grading *planes, const graded_ground *source)
{
    const grading g = *planes;
    const graded_ground ground = *source;
    for (size_t j = 0; j < (size_t)ground.area.height; j++)
        for (size_t i = 0; i < (size_t)ground.area.width; i += LANES)
            finish_vector(&g, &ground, j * rect_stride(ground.area) + i,
                          (j + 1) * rect_stride(g.frame) + i + 1);
}
