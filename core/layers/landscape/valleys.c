#include "core/layers/landscape/valleys.h"

#include "core/layers/drainage/relief.h"
#include "core/layers/drainage/valley_lines.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"

/* In the trunks' cells. */
#define LEAST_REACH 0.7f /* Of a valley's sides, beyond its floor. */
#define MOST_REACH 0.85f
#define FAN_REACH 0.2f
#define HEAD_LENGTH 0.24f /* A shorter stream leaves its hillside to `runoff`. */
#define LEAST_FAN_LENGTH 0.4f
#define TERRACE_HEIGHT 0.004f
#define CIRQUE_LENGTH 1.45f /* Further down its stream, a valley has nothing of a cirque. */
#define CIRQUE_RADIUS 0.13f
#define CIRQUE_FLOOR 0.03f
#define PLAIN_TROUGH 0.03f /* The least radius where the land is level. */

#define HEADWALL 0.55f /* How much steeper than other walls a cirque's can be. */
#define LEAST_FAN_SLOPE 0.02f
#define FIRST_CUT 0.3f /* The share of each valley's reach that the first pass cuts. */

/* Rivers that have cut deep have longer side canyons. */
static float head_length(const drainage *d)
{
    return HEAD_LENGTH * d->trunk_m * (1 - 0.5f * landscape_of(d)->incision);
}

/* Of the floor above a stream that has sunk into it. It is least for the great rivers. */
static float terrace_height(const drainage *d, float level, const valley_section *s)
{
    float share =
        (1 - 0.8f * maturity(d, s->length, 4)) * lerp(0.4f, 1, mountain_share(d, s->steepness));
    return MIN(TERRACE_HEIGHT * d->trunk_m * share, 0.4f * (level - d->world->recipe->sea_level));
}

/* How far above its stream a short, dry valley lies. At their full depth, such valleys would chop
 * every ridge into knobs. Nor may it end behind the terrace of the river that it joins. */
static float uncut_depth(const drainage *d, float level, const valley_section *s)
{
    float full_length = FULL_LENGTH * d->trunk_m * mountain_share(d, s->steepness);
    float lacking = MIN(full_length, d->params->spring) - MAX(s->length, head_length(d));
    return MAX(0.22f * s->steepness * mountain_share(d, s->steepness) * lacking,
               terrace_height(d, level, s) * smoothstep(4 - 4 * s->length / d->params->spring));
}

/* Sets the profile at one end of a piece. Near the head of a valley that had ice, it is a cirque: a
 * level floor and a steep wall. */
static void set_end(const drainage *d, valley *v, int end, float level, const valley_section *s)
{
    float dry = 1 - s->lake, ice = s->ice * dry, cells = s->length / d->trunk_m;
    float cirque = ice * smoothstep(CIRQUE_LENGTH - cells);
    float floor = s->floor + CIRQUE_FLOOR * d->trunk_m * ice * MAX(0, 1 - cells);
    float trough = MAX(trough_radius(d, s->length, s->ice),
                       PLAIN_TROUGH * d->trunk_m * (1 - mountain_share(d, s->steepness))) +
                   CIRQUE_RADIUS * d->trunk_m * cirque;
    float sunk = smoothstep((s->length - d->params->spring) / (0.6f * d->trunk_m) - 0.3f);
    v->level[end] = level + (FREEBOARD_M + terrace_height(d, level, s) * sunk) * dry;
    v->uncut[end] = uncut_depth(d, level, s) * dry;
    v->steepening[end] = 1 + HEADWALL * cirque;
    v->trough[end] = trough;
    v->brink[end] = sqrtf(floor * floor + trough * trough);
}

/* From p[0] to p[1]. False if its stream is too short to have a valley. */
static bool plan_valley(const drainage *d, const water_point *p, const float *levels,
                        const valley_section *s, valley *v)
{
    float head = head_length(d);
    bool is_head = s[0].length < head && s[0].lake == 0;
    if (is_head && s[1].length <= head)
        return false;
    float u = is_head ? (head - s[0].length) / (s[1].length - s[0].length) : 0;
    *v = (valley){{p[0].x + (p[1].x - p[0].x) * u, p[0].z + (p[1].z - p[0].z) * u},
                  {p[1].x, p[1].z},
                  .floor = MAX(s[0].floor, s[1].floor),
                  .is_head = is_head,
                  .mouth_m = s[1].fan_m,
                  .mouth_slope = d->laws->fan_slope * s[1].steepness,
                  .is_lake = s[0].lake + s[1].lake > 1};
    set_end(d, v, 0, lerp(levels[0], levels[1], u), &s[0]);
    set_end(d, v, 1, levels[1], &s[1]);
    v->reach_m = v->floor + d->trunk_m * lerp(LEAST_REACH, MOST_REACH, maturity(d, s[1].length, 1));

    /* A fjord needs no rim, and a short, dry valley builds no fan. */
    v->builds = v->is_lake ? levels[1] != d->world->recipe->sea_level
                           : s[1].length >= MIN(d->params->spring, LEAST_FAN_LENGTH * d->trunk_m);
    return true;
}

static bool place_valley(const drainage *d, const valley_planes *planes, valley *v, float reach_m)
{
    rect area = planes->strata.area;
    return segment_place(&v->segment, area, world_spacing(d->world, area.lod), v->from, v->to,
                         reach_m);
}

/* Cuts a share of the way to the end of each valley's reach. */
static void cut_valleys(const drainage *d, work *w, const valley_planes *planes, valley *valleys,
                        size_t count, float share)
{
    DISPATCH(w->isa, valleys_find_ceilings)(planes);
    for (valley *v = valleys; v < valleys + count; v++)
        if (place_valley(d, planes, v, share * v->reach_m))
            DISPATCH(w->isa, valley_cut)(d, planes, v);
}

static float run_of(const valley *v)
{
    offset way = {(float)(v->to[0] - v->from[0]), (float)(v->to[1] - v->from[1])};
    return offset_length(way) + 1e-3f;
}

/* The last stretch of a tributary, from the apex of its fan. */
static valley mouth_of(valley v)
{
    float share = v.mouth_m / run_of(&v);
    for (int axis = 0; axis < 2; axis++)
        v.from[axis] = v.to[axis] + (v.from[axis] - v.to[axis]) * share;
    v.level[0] = v.level[1] + v.mouth_slope * v.mouth_m;
    v.uncut[0] = v.uncut[1] = v.floor = 0;
    return v;
}

static void fill_valley(const drainage *d, work *w, const valley_planes *planes, valley v)
{
    v.fan_slope = 1.25f * MAX(0, v.level[0] - v.level[1]) / run_of(&v) + LEAST_FAN_SLOPE;
    v.shelf_m = v.is_lake ? lake_reach(d, v.floor)
                          : MIN(v.floor, d->trunk_m / 16) * LEAST_FAN_SLOPE / v.fan_slope;
    for (int end = 0; end < 2; end++) /* A fan grows from nothing, or it would begin as a dome. */
        v.level[end] -= 2 * v.uncut[end];
    v.reach_m = v.shelf_m + FAN_REACH * d->trunk_m;
    if (place_valley(d, planes, &v, v.reach_m))
        DISPATCH(w->isa, valley_fill)(d, planes, &v);
}

static void read_node(const drainage *d, const node *n, float cell_m, float values[RELIEF_PLANES])
{
    float sea_level = d->world->recipe->sea_level;
    (void)cell_m;
    values[0] = sea_level + n->height;
    values[1] = n->inland;
    values[2] = sea_level + n->water_table;
}

/* Allocates them in scratch, as they are before any valley is cut. */
static status create_planes(const drainage *d, work *w, rect area, valley_planes *p)
{
    *p = (valley_planes){{area}, (float)world_spacing(d->world, area.lod)};
    float **planes[] = {&p->strata.bedrock,
                        &p->strata.sediment,
                        &p->strata.water_table,
                        &p->streams,
                        &p->inland,
                        &p->wall_slope,
                        &p->bluff_m,
                        &p->fans,
                        &p->gorges,
                        &p->ceilings,
                        &p->per_slope,
                        &p->per_stretch};
    for (size_t k = 0; k < COUNT_OF(planes); k++)
        SCRATCH(w, *planes[k], rect_size(area));

    regions r;
    noise stretch = noise_pattern(1.7f * d->trunk_m, 4, 0.382f);
    noise shore = noise_pattern(0.4f * d->trunk_m, 3, 0.5f);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = area};
    TRY(regions_fill(d, w, area, &r));
    TRY(noise_plane(&stretch, domain, SEED_STRETCH, w, &p->stretch));
    TRY(noise_plane(&shore, domain, SEED_SHORE, w, &p->shore));
    TRY(relief_draw_lattice(d, w, read_node,
                            &(land){area, p->streams, p->inland, p->strata.water_table}));
    DISPATCH(w->isa, valleys_begin)(d, &r, p);
    return STATUS_OK;
}

status valleys_draw(const drainage *d, work *w, const strata *out)
{
    rect frame = rect_grown(out->area, 1);
    valley_planes planes;
    water_list lines;
    valley_section *sections;
    TRY(work_spend(w, 100 * rect_size(frame)));
    TRY(create_planes(d, w, frame, &planes));
    TRY(valley_lines_find(d, w, frame, HEAD_LENGTH / 2 * d->trunk_m,
                          (WIDEST_FLOOR + MOST_REACH) * d->trunk_m, &lines, &sections));

    valley *valleys;
    size_t count = 0;
    SCRATCH(w, valleys, lines.count);
    for (size_t k = 0; k < lines.count; k++)
        count += lines.points[k].role == WATER_FLOWS &&
                 plan_valley(d, lines.points + k, lines.levels + k, sections + k, valleys + count);

    /* The second pass alone would give the same. But once the middles of all valleys are cut, it
     * can see that most of their sides lie above the ground, and skip them. */
    cut_valleys(d, w, &planes, valleys, count, FIRST_CUT);
    cut_valleys(d, w, &planes, valleys, count, 1);
    for (const valley *v = valleys; v < valleys + count; v++)
        if (v->builds || v->mouth_m > 0)
            fill_valley(d, w, &planes, v->mouth_m > 0 ? mouth_of(*v) : *v);

    DISPATCH(w->isa, valleys_end)(d, &planes);
    DISPATCH(w->isa, valleys_soften)(out->area, planes.strata.bedrock, out->bedrock);
    DISPATCH(w->isa, valleys_soften)(out->area, planes.strata.sediment, out->sediment);
    plane_copy(out->area, out->water_table, frame, planes.strata.water_table);
    return STATUS_OK;
}
