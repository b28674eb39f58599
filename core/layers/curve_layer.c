/* core/layers/curve_layer.c: the `curve` layer, which reshapes all that is below it. */
#include "core/layers/curve.h"
#include "core/layers/stack.h"

static const field curve_layer_fields[] = {
    {.type = FIELD_INCLUDE, .size = sizeof(curve), .schema = &curve_schema},
};

/* Water keeps running downhill only if heights keep their order. */
static status check_curve(void *value, builder *b)
{
    const curve *c = value;
    if (c->points.count == 0)
        return refuse(b->problem, STATUS_INVALID, "curve is missing, but needs two or more points");
    for (size_t i = 1; i < c->points.count; i++)
        if (c->points.items[i].out < c->points.items[i - 1].out)
            return refuse(b->problem, STATUS_INVALID,
                          "curve[%zu] gives %g, but must not give less than the %g before it", i,
                          c->points.items[i].out, c->points.items[i - 1].out);
    return STATUS_OK;
}

static status check_sea(const void *params, const recipe *r, problem *p)
{
    const curve *c = params;
    bool keeps_sea = !r->has_rivers;
    for (size_t i = 0; i < c->points.count; i++)
        keeps_sea |=
            c->points.items[i].in == r->sea_level && c->points.items[i].out == r->sea_level;
    return keeps_sea ? STATUS_OK
                     : refuse(p, STATUS_INVALID,
                              "a curve layer must have the point [%g, %g], so that rivers still "
                              "end at sea_level",
                              r->sea_level, r->sea_level);
}

static interval curve_bounds(const void *params, const recipe *r, interval below)
{
    const curve *c = params;
    (void)r;
    (void)below;
    return (interval){c->points.items[0].out, c->points.items[c->points.count - 1].out};
}

static status fill_curve(const void *params, layer_stack self, work *w, land *out)
{
    TRY(stack_fill(stack_below(self), w, out));
    DISPATCH(w->isa, curve_apply)(params, out->area, out->height);
    if (out->water_table)
        DISPATCH(w->isa, curve_apply)(params, out->area, out->water_table);
    return STATUS_OK;
}

static status find_waters(const void *params, layer_stack self, work *w, rect area, water_list *out)
{
    TRY(stack_waters(stack_below(self), w, area, out));
    DISPATCH(w->isa, curve_apply)(params, water_levels_area(out), out->levels);
    return STATUS_OK;
}

static bool curve_ignores_seed(const void *params)
{
    (void)params;
    return true;
}

const layer_type curve_layer = {
    {"curve", "Reshapes the heights below it, rivers and lakes too, into terraces and plateaus",
     SCHEMA(curve, curve_layer_fields), check_curve},
    .check = check_sea,
    .bounds = curve_bounds,
    .fill = fill_curve,
    .waters = find_waters,
    .ignores_seed = curve_ignores_seed,
};
