#include "core/layers/landscape/valleys.h"

#include "core/layers/drainage/relief.h"
#include "core/layers/landscape/regions.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"

static void corner_values(const drainage *d, const node *n, float cell_m, float values[RELIEF_PLANES])
{
    float sea_level = d->world->recipe->sea_level;
    (void)cell_m;
    values[0] = sea_level + n->height;
    values[1] = n->inland;
    values[2] = sea_level + n->water_table;
}

static float head_length(const drainage *d, float ice)
{
    return d->trunk_m * (T(head, 0.33f) + T(head_i, 0.02f) * ice) * (1 - T(inc_h, 0.5f) * landscape_of(d)->incision);
}

static void set_end(const drainage *d, valley *v, int end, float level, valley_section s)
{
    float cirque = T(cirque, 0.035f) * d->trunk_m * s.ice * MAX(0, 1 - s.length / (0.8f * d->trunk_m));
    v->level[end] = level + (FREEBOARD_M + MIN(T(incise, 0.0025f) * d->trunk_m * s.steepness, 0.3f * (level - d->world->recipe->sea_level))) * (1 - s.lake);
    v->floor[end] = s.floor + cirque + 1;
    v->trough[end] = trough_radius(d, s.length, s.ice) * (1 - T(lk_tr, 0.7f) * s.lake);
    v->depth[end] = s.lake * s.floor * (0.02f + 0.12f * s.ice);
}

static void draw_valley(const drainage *d, work *w, const valley_planes *planes,
                        const water_point *p, const float *levels, const valley_section *s)
{
    float head = head_length(d, s[0].ice);
    bool is_lake = s[0].lake > 0;
    if (s[1].length <= head && !is_lake)
        return;
    float u = s[0].length < head && !is_lake ? (head - s[0].length) / (s[1].length - s[0].length) : 0;
    double from[2] = {p[0].x + (p[1].x - p[0].x) * u, p[0].z + (p[1].z - p[0].z) * u}, to[2] = {p[1].x, p[1].z};
    valley v = {.least_along = u > 0 ? 0 : -1};
    set_end(d, &v, 0, lerp(levels[0], levels[1], u), s[0]);
    set_end(d, &v, 1, levels[1], s[1]);

    double spacing_m = world_spacing(d->world, planes->area.lod);
    float size = s[1].length / (s[1].length + d->trunk_m);
    v.reach_m = MAX(v.floor[0], v.floor[1]) + d->trunk_m * (T(reach, 0.68f) + T(reach_b, 0.25f) * size);
    if (segment_place(&v.segment, planes->area, spacing_m, from, to, v.reach_m))
        DISPATCH(w->isa, valley_cut)(planes, &v);

    bool is_held = s[0].lake == 1;
    if (is_held ? levels[0] == d->world->recipe->sea_level : s[1].length < MIN(d->params->spring, T(fan_len, 0.45f) * d->trunk_m))
        return;
    float floor = MAX(v.floor[0], v.floor[1]);
    v.shelf_m = is_held ? lake_reach(floor, cell_size(d, level_for_lod(d, planes->area.lod))) : 0.7f * MIN(floor, 0.1f * d->trunk_m);
    v.rim_m = is_held ? T(rim, 0.002f) * d->trunk_m : 0;
    v.reach_m = v.shelf_m + T(fan_r, 0.2f) * d->trunk_m;
    if (segment_place(&v.segment, planes->area, spacing_m, from, to, v.reach_m)) {
        v.fan_slope = 1.15f * (v.level[0] - v.level[1]) * sqrtf(v.segment.per_length2) + T(fan_s, 0.02f);
        if (!is_held)
            v.shelf_m *= T(fan_s, 0.02f) / v.fan_slope;
        DISPATCH(w->isa, valley_bear)(planes, &v);
    }
}

status valleys_draw(const drainage *d, work *w, const land *result)
{
    rect area = rect_grown(result->area, 1);
    land framed, *out = &framed;
    TRY(relief_create(out, w, area));
    regions r;
    valley_planes planes = {area, (float)world_spacing(d->world, area.lod), out->height, out->channel, out->water_table};
    noise stretch = noise_pattern(T(str_w, 1.7f) * d->trunk_m, (int)T(str_o, 4.0f), T(str_g, 0.45f));
    noise shore = noise_pattern(0.4f * d->trunk_m, 4, 0.6f);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = area};
    TRY(work_spend(w, 60 * rect_size(area)));
    TRY(regions_fill(d, w, area, &r));
    TRY(relief_draw_lattice(d, w, corner_values, out));
    TRY(noise_plane(&stretch, domain, 20, w, &planes.stretch));
    TRY(noise_plane(&shore, domain, 21, w, &planes.shore));
    planes.steepness = r.steepness, planes.ice = r.ice, planes.bluff = r.grain, planes.fans = r.inland;
    SCRATCH(w, planes.gorges, rect_size(area));
    DISPATCH(w->isa, valleys_begin)(d, &planes);

    water_list lines;
    valley_section *sections;
    TRY(courses_find_valleys(d, w, area, 0, 1.5f * d->trunk_m, &lines, &sections));
    for (size_t k = 0; k < lines.count; k++)
        if (lines.points[k].role == WATER_FLOWS)
            draw_valley(d, w, &planes, lines.points + k, lines.levels + k, sections + k);
    DISPATCH(w->isa, valleys_end)(d, &planes);
    DISPATCH(w->isa, valleys_soften)(&planes, result);
    plane_copy(result->area, result->water_table, area, planes.water_table);
    plane_set(result->area, result->channel, 0);
    return STATUS_OK;
}
