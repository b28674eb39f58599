/* Tunnels follow the lines where two noises are zero. Those lines never end and keep crossing, so
 * the tunnels connect. Their floor follows the ground with its bumps smoothed away, so it can be
 * walked, and its depth shrinks to nothing here and there, so they open to the surface. */
#include "core/volume/columns.h"

#include "core/base/hash.h"
#include "core/features/cover.h"
#include "core/features/world_features.h"
#include "core/noise/noise.h"
#include "core/surface/biome_mask.h"
#include "core/surface/ground.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

#define FLOOR_SMOOTHNESS 5 /* Tunnel widths between the samples that a floor follows. */
#define RAMP_LENGTH 14     /* The wavelength of the depth, over the deepest level's. */
#define SEAL_FADE_M 6      /* Beside a pad or path, over which caves and overhangs return. */

static bool shows_caves(const world *wd, int lod)
{
    return wd->recipe->volume.caves && world_spacing(wd, lod) <= wd->recipe->volume.caves->width;
}

static bool shows_overhangs(const world *wd, int lod)
{
    return wd->recipe->volume.overhangs &&
           4 * world_spacing(wd, lod) <= wd->recipe->volume.overhangs->size;
}

bool volume_has_cavities(const world *wd, int lod)
{
    return shows_caves(wd, lod) || shows_overhangs(wd, lod);
}

/* The natural heights and water table of a coarser lod, interpolated. */
static status smooth_ground(const world *wd, work *w, rect area, int from_lod, land *out)
{
    if (area.lod >= from_lod) {
        world natural = world_natural(wd);
        return ground_fill(&natural, w, area, true, out, NULL);
    }
    land coarse;
    *out = (land){area};
    SCRATCH(w, out->height, rect_size(area));
    SCRATCH(w, out->water_table, rect_size(area));
    TRY(smooth_ground(wd, w, upsample_source(area), from_lod, &coarse));
    TRY(plane_upsample(w, UPSAMPLE_CUBIC, coarse.height, area, out->height));
    return plane_upsample(w, UPSAMPLE_LINEAR, coarse.water_table, area, out->water_table);
}

static status survey_caves(terrain_columns *c, work *w)
{
    const world *wd = c->world;
    const cave_params *p = wd->recipe->volume.caves;
    rect area = c->ground.area;
    noise_domain domain = {hash_text(wd->seed, "caves"), wd->recipe->spacing, .area = area};
    noise lines = noise_pattern(2 * p->spacing, 2, 0.3f),
          halls = noise_pattern(p->spacing, 2, 0.4f);
    noise depths = noise_pattern(RAMP_LENGTH * p->depth * (float)p->levels, 1, 1);
    land smooth;
    TRY(smooth_ground(wd, w, area,
                      MIN(MAX_LOD, world_nearest_lod(wd->recipe, FLOOR_SMOOTHNESS * p->width)),
                      &smooth));

    float *allowed = NULL;
    if (p->biomes)
        TRY(biome_mask_share(wd, w, p->biomes, area, &allowed));

    c->cave_levels = p->biomes && !allowed ? 0 : p->levels;
    c->cave_radius = p->width / 2;
    c->cave_bumps = 0.3f * p->roughness * MIN(p->width, p->height);
    c->cave_skin = 2.5f * (float)world_spacing(wd, area.lod);
    for (int k = 0; k < c->cave_levels; k++) {
        float *crossing;
        TRY(noise_plane(&depths, domain, 0, w, &c->caves[k].floor));
        TRY(noise_plane(&halls, domain, 3 * k + 1, w, &c->caves[k].roof));
        TRY(noise_plane(&lines, domain, 3 * k + 2, w, &c->caves[k].across));
        size_t saved = scratch_save(w);
        TRY(noise_plane(&lines, domain, 3 * k + 3, w, &crossing));
        DISPATCH(w->isa, caves_shape_level)(c, k, &smooth, crossing, allowed);
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}

static status seal_under_features(const terrain_columns *c, work *w)
{
    size_t saved = scratch_save(w);
    rect area = c->ground.area;
    double spacing_m = world_spacing(c->world, area.lod);
    cover_rule rule = {2 * (float)spacing_m, SEAL_FADE_M};
    shape_list shapes;
    TRY(features_near(c->world, w, area, rule.margin_m + rule.fade_m, NULL, &shapes));
    if (shapes.count) {
        shape_cover tops;
        TRY(cover_draw(&tops, w, shapes, rule, area, spacing_m));
        DISPATCH(w->isa, columns_seal)(c, tops.share);
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

status columns_survey(const world *wd, work *w, rect area, terrain_columns *out)
{
    bool overhangs = shows_overhangs(wd, area.lod);
    *out = (terrain_columns){wd};
    TRY(surface_fill(wd, w, area, overhangs ? SURFACE_NORMALS : SURFACE_WATER, &out->ground));
    if (overhangs) {
        SCRATCH(w, out->overhang, rect_size(area));
        DISPATCH(w->isa, overhangs_shape)(out);
    }
    if (shows_caves(wd, area.lod))
        TRY(survey_caves(out, w));
    return overhangs || out->cave_levels ? seal_under_features(out, w) : STATUS_OK;
}

status columns_crop(const terrain_columns *c, work *w, rect part, terrain_columns *out)
{
    rect area = c->ground.area;
    *out = *c;
    out->ground = (surface){part, .height = c->ground.height};
    for (cave_level *l = out->caves; l < out->caves + out->cave_levels; l++) {
        TRY(plane_crop(w, area, part, &l->floor));
        TRY(plane_crop(w, area, part, &l->roof));
        TRY(plane_crop(w, area, part, &l->across));
    }
    if (out->overhang)
        TRY(plane_crop(w, area, part, &out->overhang));
    return plane_crop(w, area, part, &out->ground.height);
}

/* Whether the part has an overhang, or a cave that is felt within `depth_m` of the ground. */
static bool has_cavity(const terrain_columns *c, rect part, float depth_m)
{
    float reach = cave_reach(c);
    for (int64_t z = part.z; z < part.z + part.height && (c->overhang || c->cave_levels); z++) {
        size_t first = rect_index(c->ground.area, part.x, z);
        for (size_t at = first; at < first + (size_t)part.width; at++) {
            if (c->overhang && c->overhang[at] > 0)
                return true;
            for (const cave_level *l = c->caves; l < c->caves + c->cave_levels; l++)
                if (l->across[at] < INFINITY &&
                    l->floor[at] + l->roof[at] * reach > c->ground.height[at] - depth_m)
                    return true;
        }
    }
    return false;
}

bool columns_have_cavities(const terrain_columns *c, rect part)
{
    return has_cavity(c, part, INFINITY);
}

bool columns_break_surface(const terrain_columns *c, rect part)
{
    return has_cavity(c, part, 0);
}
