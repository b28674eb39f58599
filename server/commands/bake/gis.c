/* server/commands/bake/gis.c: GeoTIFF and GeoJSON, which lie where the web map's tiles do. */
#include "core/products/formats/region.h"
#include "core/surface/map.h"
#include "server/commands/bake/stages.h"

static int side_for(int cells)
{
    return cells + 1;
}

/* GeoJSON is always in degrees (RFC 7946). */
static vec3 position_of(vec3 p)
{
    return (vec3){p.x / MERCATOR_RADIUS_M * 180 / M_PI,
                  -atan(sinh(p.z / MERCATOR_RADIUS_M)) * 180 / M_PI, p.y};
}

static void explain(const bake *b, buffer *out)
{
    bounds2 edges = bake_bounds(b);
    double half_m = b->spacing_m / 2;
    buffer_printf(
        out,
        "Drag the files into QGIS, or open them with GDAL. Each says where it lies:\n\n"
        "  CRS         EPSG:3857\n"
        "  Pixel Size  %.15g\n"
        "  Easting     %.15g to %.15g\n"
        "  Northing    %.15g to %.15g\n\n"
        "The easting is the world's x, and the northing is -z. Each sample is a pixel's centre.\n"
        "height.tif and water.tif are in metres, and water.tif has no data where the ground is\n"
        "dry. Each mask_NAME.tif is the weight of one material, of 255.\n\n"
        "The GeoJSON files are in degrees, with heights and lengths in metres. `yaw` is in\n"
        "degrees, clockwise.\n",
        b->spacing_m, edges.west - half_m, edges.east + half_m, -edges.south - half_m,
        -edges.north + half_m);
}

static const raster_plan rasters[] = {
    {"height", ".tif", SHOWS_HEIGHT, AS_GEOTIFF},
    {"color", ".tif", SHOWS_COLOR, AS_GEOTIFF},
    {"water", ".tif", SHOWS_WATER, AS_GEOTIFF},
    {"mask_", ".tif", SHOWS_MATERIAL, AS_GEOTIFF},
    {0},
};

const tool gis_tool = {
    .title = "GIS",
    .side_for = side_for,
    .max_side = REGION_MAX_SIDE,
    .rasters = rasters,
    .position_of = position_of,
    .units_per_m = 1,
    .turns_clockwise = true,
    .is_mercator = true,
    .lists = LIST_GEOJSON,
    .stages = {&rasters_stage, &rivers_stage, &roads_stage, &objects_stage},
    .explain = explain,
};
