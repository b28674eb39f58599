#include "core/layers/layer.h"

#include "core/base/hash.h"
#include "core/vector/planes.h"
#include "core/world.h"

extern const layer_type noise_layer, image_layer;

const schema *const layer_schemas[] = {
    &noise_layer.schema,
    &image_layer.schema,
    NULL,
};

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
        return STATUS_OK;
    }
    const variant *layer = top_layer(stack);
    size_t mark = scratch_mark(w);
    status st = layer_type_of(layer)->fill(layer->value, stack, w, out);
    scratch_release(w, mark);
    return st;
}
