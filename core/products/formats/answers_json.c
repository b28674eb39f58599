#include "core/products/formats/answers_json.h"

#include "core/products/formats/decimal.h"

#define ANSWER_MAX_SIZE (160 + 2 * NAME_SIZE + (8 + MAX_MATERIALS) * DECIMAL_MAX_SIZE)

static char *put_number(char *to, double value)
{
    return put_fixed(to, value, 4, 10000);
}

static char *put_list(char *to, const double *values, int count)
{
    for (int k = 0; k < count; k++)
        to = put_number(put_text(to, k ? "," : "["), values[k]);
    return PUT_LITERAL(to, "]");
}

static char *put_vector(char *to, vec3 v)
{
    return put_list(to, (double[]){v.x, v.y, v.z}, 3);
}

/* A name has nothing to escape. */
static char *put_name(char *to, const char *name)
{
    return put_text(put_text(put_text(to, "\""), name), "\"");
}

void point_json_write(buffer *out, const recipe *r, const ground_point *p)
{
    char *start = buffer_reserve(out, ANSWER_MAX_SIZE), *to = start;
    if (!start)
        return;
    to = put_number(PUT_LITERAL(to, "{\"height\":"), p->height);
    to = put_vector(PUT_LITERAL(to, ",\"normal\":"), vec3_from(p->normal));
    double weights[MAX_MATERIALS];
    for (size_t m = 0; m < MAX_MATERIALS; m++)
        weights[m] = p->weights[m];
    to = put_list(PUT_LITERAL(to, ",\"weights\":"), weights, (int)r->palette.materials.count);
    to = PUT_LITERAL(to, ",\"water\":");
    to = isnan(p->water) ? PUT_LITERAL(to, "null") : put_number(to, p->water);
    to = put_name(PUT_LITERAL(to, ",\"material\":"), r->palette.materials.items[p->material].name);
    to = PUT_LITERAL(to, ",\"biome\":");
    to = p->biome < 0 ? PUT_LITERAL(to, "null") : put_name(to, r->biomes.items[p->biome].name);
    to = put_number(PUT_LITERAL(to, ",\"slope\":"), p->slope);
    to = put_number(PUT_LITERAL(to, ",\"temperature\":"), p->temperature);
    to = put_number(PUT_LITERAL(to, ",\"moisture\":"), p->moisture);
    out->size += (size_t)(PUT_LITERAL(to, "}") - start);
}

void hit_json_write(buffer *out, const ray *r, const ray_hit *hit)
{
    char *start = buffer_reserve(out, ANSWER_MAX_SIZE), *to = start;
    if (!start || !hit->found) {
        buffer_text(out, "null");
        return;
    }
    to = put_vector(PUT_LITERAL(to, "{\"position\":"),
                    vec3_along(r->origin, r->direction, hit->distance));
    to = put_vector(PUT_LITERAL(to, ",\"normal\":"), hit->normal);
    to = put_number(PUT_LITERAL(to, ",\"distance\":"), hit->distance);
    out->size += (size_t)(PUT_LITERAL(to, "}") - start);
}
