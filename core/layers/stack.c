#include "core/layers/stack.h"

#include "core/base/hash.h"
#include "core/vector/planes.h"

static const variant *top_layer(layer_stack stack)
{
    return &stack.world->recipe->layers.items[stack.count - 1];
}

uint64_t stack_seed(layer_stack self)
{
    const schema *type = top_layer(self)->schema;
    uint64_t earlier_of_type = 0;
    for (layer_stack s = stack_below(self); s.count > 0; s = stack_below(s))
        earlier_of_type += top_layer(s)->schema == type;
    return hash_with(hash_text(self.world->seed, type->name), earlier_of_type);
}

status stack_fill(layer_stack stack, work *w, land *out)
{
    if (stack.count == 0) {
        plane_set(out->area, out->height, 0);
        if (out->channel)
            plane_set(out->area, out->channel, 0);
        if (out->water_table)
            plane_set(out->area, out->water_table, stack.world->recipe->sea_level);
        if (out->gullies)
            plane_set(out->area, out->gullies, 0);
        return STATUS_OK;
    }
    TRY(work_spend(w, 1500 + 3 * rect_size(out->area)));
    const variant *layer = top_layer(stack);
    size_t saved = scratch_save(w);
    status st = layer_type_of(layer)->fill(layer->value, stack, w, out);
    scratch_restore(w, saved);
    return st;
}

status stack_waters(layer_stack stack, work *w, rect area, water_list *out)
{
    for (; stack.count > 0; stack = stack_below(stack)) {
        const variant *layer = top_layer(stack);
        if (layer_type_of(layer)->waters)
            return layer_type_of(layer)->waters(layer->value, stack, w, area, out);
    }
    *out = (water_list){0};
    return STATUS_OK;
}

status land_create(land *out, const world *wd, work *w, rect area, bool moist)
{
    *out = (land){area};
    SCRATCH(w, out->height, rect_size(area));
    if (wd->recipe->has_rivers)
        SCRATCH(w, out->channel, rect_size(area));
    if (moist || wd->recipe->has_pools)
        SCRATCH(w, out->water_table, rect_size(area));
    if (moist)
        SCRATCH(w, out->gullies, rect_size(area));
    if (moist && wd->recipe->has_runoff) {
        TRY(plane_create(w, area, 0, &out->flow));
        TRY(plane_create(w, area, 0, &out->deposits));
    }
    return STATUS_OK;
}

status land_add_water_table(land *ground, work *w)
{
    if (!ground->water_table)
        SCRATCH(w, ground->water_table, rect_size(ground->area));
    return STATUS_OK;
}

size_t stack_extents(const world *wd, layer_extent out[MAX_LAYERS + MAX_MAPS])
{
    const recipe *r = wd->recipe;
    size_t count = 0;
    for (layer_stack s = {wd, r->layers.count}; s.count > 0; s = stack_below(s)) {
        const layer_type *type = layer_type_of(top_layer(s));
        count += type->extent && type->extent(top_layer(s)->value, s, &out[count]);
    }
    for (size_t k = 0; k < r->maps.count; k++)
        out[count++] = placed_image_extent(&r->maps.items[k].image, 0);
    return count;
}
