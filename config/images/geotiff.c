#include "config/images/geotiff.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/images/earth.h"
#include "core/base/numbers.h"

enum {
    KEY_MODEL = 1024,
    KEY_ANGULAR_UNIT = 2054,
    KEY_SEMI_MAJOR_AXIS = 2057,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_LINEAR_UNIT_SIZE = 3077,
    KEY_VERTICAL_UNIT = 4099,
};

enum { MODEL_GEOGRAPHIC = 2, UNIT_RADIAN = 9101, UNIT_GRAD = 9105, WEB_MERCATOR = 3857 };

#define FOOT_M 0.3048
#define SURVEY_FOOT_M (1200.0 / 3937)

/* By EPSG's code, and by the names that GDAL and its users write. */
static const struct {
    int code;
    double metres;
    const char *names[6];
} units[] = {
    {9001, 1, {"m", "metre", "meter", "metres", "meters"}},
    {9002, FOOT_M, {"ft", "foot", "feet", "international foot"}},
    {9003, SURVEY_FOOT_M, {"ftUS", "us-ft", "US survey foot", "US survey feet", "Foot_US"}},
    {9036, 1000, {"km", "kilometre", "kilometer"}},
    {1033, 0.01, {"cm", "centimetre", "centimeter"}},
    {1025, 0.001, {"mm", "millimetre", "millimeter"}},
};

/* These two are NAN for a unit that is not known. */
static double unit_by_code(double code)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (code == units[i].code)
            return units[i].metres;
    return NAN;
}

static double unit_by_name(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (const char *const *known = units[i].names; *known; known++)
            if (strlen(*known) == length && strncasecmp(*known, name, length) == 0)
                return units[i].metres;
    return NAN;
}

static double otherwise(double value, double fallback)
{
    return isnan(value) ? fallback : value;
}

/* A tag's values, or NULL unless it has at least `least` of this type. Whether libtiff gives a
 * count, and how wide, depends on whether it knows the tag. */
static const void *tag_values(TIFF *tiff, uint32_t tag, TIFFDataType type, size_t least,
                              size_t *count)
{
    const TIFFField *known = TIFFFindField(tiff, tag, TIFF_ANY);
    const char *values = NULL;
    uint32_t wide = 0;
    uint16_t narrow = 0;
    if (!known || TIFFFieldDataType(known) != type)
        return NULL;
    if (TIFFFieldPassCount(known))
        TIFFGetField(tiff, tag, TIFFFieldSetGetCountSize(known) == 4 ? (void *)&wide : &narrow,
                     &values);
    else if (type == TIFF_ASCII && TIFFGetField(tiff, tag, &values))
        wide = (uint32_t)strlen(values) + 1;
    *count = wide + narrow;
    return *count >= least ? values : NULL;
}

static const double *tag_doubles(TIFF *tiff, uint32_t tag, size_t least)
{
    return tag_values(tiff, tag, TIFF_DOUBLE, least, &(size_t){0});
}

/* Empty if there is none. */
static const char *tag_text(TIFF *tiff, uint32_t tag)
{
    size_t count;
    const char *text = tag_values(tiff, tag, TIFF_ASCII, 1, &count);
    return text && memchr(text, 0, count) ? text : "";
}

/* NAN if there is none. After a header, each key is four shorts: its id, the tag that holds its
 * value or 0, a count, and the value or its index in that tag. */
static double key_value(TIFF *tiff, int id)
{
    size_t count;
    const uint16_t *keys = tag_values(tiff, TAG_KEYS, TIFF_SHORT, 8, &count);
    for (size_t at = 4; keys && at + 4 <= count; at += 4) {
        if (keys[at] != id)
            continue;
        const double *doubles = tag_doubles(tiff, TAG_KEY_DOUBLES, keys[at + 3] + 1u);
        if (keys[at + 1] == TAG_KEY_DOUBLES && doubles)
            return doubles[keys[at + 3]];
        return keys[at + 1] == 0 ? (double)keys[at + 3] : NAN;
    }
    return NAN;
}

/* GeoTIFF 1.1 leaves a unit to the EPSG code of its system. EPSG's name for a system in feet says
 * so, and the file cites that name: "NAD83 / Arizona East (ft) + NAVD88 height (ft)". */
static double unit_in_citation(TIFF *tiff, bool vertical)
{
    const char *name = tag_text(tiff, TAG_KEY_TEXTS);
    const char *end = name + strcspn(name, "|"), *plus = strstr(name, " + ");
    if (plus && plus < end)
        *(vertical ? &name : &end) = plus;
    else if (vertical)
        return NAN;
    const char *open = memrchr(name, '(', (size_t)(end - name));
    return open && end[-1] == ')' ? unit_by_name(open + 1, (size_t)(end - open) - 2) : NAN;
}

/* The text of an <Item name="SCALE" sample="0" role="scale"> of GDAL's, up to a "<". Or "<". */
static const char *band_item(TIFF *tiff, int band, const char *role)
{
    char attributes[64];
    int length = snprintf(attributes, sizeof attributes, "sample=\"%d\" role=\"%s\">", band, role);
    const char *found = strstr(tag_text(tiff, TAG_GDAL_METADATA), attributes);
    return found ? found + length : "<";
}

static double number_in(const char *text)
{
    char *end;
    double value = strtod(text, &end);
    return end > text ? value : NAN;
}

/* NAN if the file does not say. */
static double height_unit_m(TIFF *tiff, int band)
{
    const char *name = band_item(tiff, band, "unittype");
    double unit_m = unit_by_name(name, strcspn(name, "<"));
    unit_m = otherwise(unit_m, unit_by_code(key_value(tiff, KEY_VERTICAL_UNIT)));
    return otherwise(unit_m, unit_in_citation(tiff, true));
}

/* NAN if the file names a unit that is not known. */
static double map_unit_m(TIFF *tiff)
{
    double code = key_value(tiff, KEY_LINEAR_UNIT);
    if (isnan(code))
        return otherwise(unit_in_citation(tiff, false), 1);
    return otherwise(unit_by_code(code), key_value(tiff, KEY_LINEAR_UNIT_SIZE));
}

/* `middle_y` is the latitude or northing of the image's middle, which sets the scale for all of it.
 */
static void convert_to_metres(TIFF *tiff, double steps[2], double middle_y)
{
    double factor = map_unit_m(tiff);
    if (key_value(tiff, KEY_MODEL) == MODEL_GEOGRAPHIC) {
        double unit = key_value(tiff, KEY_ANGULAR_UNIT);
        double degrees = unit == UNIT_RADIAN ? 180 / PI : unit == UNIT_GRAD ? 0.9 : 1;
        earth_degrees_to_metres(steps, middle_y * degrees);
        factor = degrees * otherwise(key_value(tiff, KEY_SEMI_MAJOR_AXIS) / EARTH_RADIUS_M, 1);
    } else if (key_value(tiff, KEY_PROJECTED_SYSTEM) == WEB_MERCATOR) {
        factor *= earth_mercator_scale(middle_y);
    }
    /* To the micrometre, as a size that was worked out from the corners is often a bit off. */
    for (int axis = 0; axis < 2; axis++)
        steps[axis] = MAX(1, round(steps[axis] * factor * 1e6)) / 1e6;
}

static void read_place(TIFF *tiff, geotiff *geo)
{
    const double *scale = tag_doubles(tiff, TAG_PIXEL_SCALE, 2);
    const double *tie = tag_doubles(tiff, TAG_TIEPOINTS, 6);
    const double *m = tag_doubles(tiff, TAG_TRANSFORMATION, 16);
    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);

    double *steps = geo->pixel_size_m;
    if (scale) { /* Like GDAL, this takes a negative southward scale for a writer's mistake. */
        geo->reversed[0] = scale[0] < 0;
        steps[0] = fabs(scale[0]);
        steps[1] = fabs(scale[1]);
        convert_to_metres(tiff, steps, tie ? tie[4] - (height / 2.0 - tie[1]) * steps[1] : 0);
    } else if (m) {
        steps[0] = sqrt(m[0] * m[0] + m[4] * m[4]);
        steps[1] = sqrt(m[1] * m[1] + m[5] * m[5]);
        convert_to_metres(tiff, steps, m[7] + m[4] * width / 2 + m[5] * height / 2);
        geo->reversed[0] = m[0] < 0;
        /* A turned image stays turned, but is never left as its own mirror image. */
        geo->reversed[1] = (m[0] * m[5] - m[1] * m[4] > 0) != geo->reversed[0];
    } else if (tie) { /* Control points alone. */
        steps[0] = steps[1] = NAN;
    }
}

geotiff geotiff_read(TIFF *tiff, int band)
{
    double unit_m = height_unit_m(tiff, band);
    double scale = number_in(band_item(tiff, band, "scale"));
    double offset = number_in(band_item(tiff, band, "offset"));
    geotiff geo = {.scale = otherwise(scale, 1) * otherwise(unit_m, 1),
                   .offset = otherwise(offset, 0) * otherwise(unit_m, 1),
                   .no_data = number_in(tag_text(tiff, TAG_GDAL_NO_DATA))};
    read_place(tiff, &geo);
    geo.is_measured = geo.pixel_size_m[0] != 0 || !isnan(unit_m) || !isnan(scale) || !isnan(offset);
    return geo;
}
