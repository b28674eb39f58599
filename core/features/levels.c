#include "core/features/levels.h"

#define NEGLIGIBLE_SHARE 1e-6

static level_id add(buffer *levels, level_node added)
{
    buffer_append(levels, &added, sizeof added);
    return (level_id)(levels->size / sizeof added - 1);
}

level_id level_fixed(buffer *levels, float height)
{
    return add(levels, (level_node){LEVEL_FIXED, .height = height});
}

level_id level_of_ground(buffer *levels, point2 place)
{
    return add(levels, (level_node){LEVEL_GROUND, .place = place});
}

static float mixed(const float inputs[3], float share)
{
    return inputs[0] + share * (inputs[2] - inputs[1]);
}

level_id level_mix(buffer *levels, level_id base, level_id from, level_id to, double share)
{
    /* So that paths which are laid end to end do not each depend on all before them. */
    if (from == to || share < NEGLIGIBLE_SHARE || levels->failed)
        return base;
    if (from == base && share > 1 - NEGLIGIBLE_SHARE)
        return to;

    level_node mix = {LEVEL_MIX, .inputs = {base, from, to}, .share = (float)share};
    float heights[3];
    int fixed = 0;
    for (int k = 0; k < 3; k++) {
        const level_node *input = (const level_node *)levels->bytes + mix.inputs[k];
        mix.depth = MAX(mix.depth, input->depth + 1);
        if (input->kind == LEVEL_FIXED)
            heights[fixed++] = input->height;
    }
    return fixed == 3 ? level_fixed(levels, mixed(heights, mix.share)) : add(levels, mix);
}

static memo_key key_of(const level_source *ground, level_id id)
{
    return (memo_key){ground->recipe, ground->seed, MEMO_FEATURE_LEVEL, .x = id};
}

static bool recall(work *w, memo_key key, float *out)
{
    const float *known = work_recall(w, &key);
    if (known)
        *out = *known;
    return known;
}

static status remember(work *w, memo_key key, float height)
{
    float *kept = work_allocate(w, sizeof *kept);
    if (!kept)
        return STATUS_NO_MEMORY;
    *kept = height;
    memo_add(w->memo, &key, kept);
    return STATUS_OK;
}

/* A level that waits for its inputs. */
typedef struct {
    level_id id;
    int known;
    float inputs[3];
} pending;

/* Roads that each branch from the last make a chain too long for the thread's own stack. */
status level_resolve(const level_node *levels, level_id id, const level_source *ground, work *w,
                     float *out)
{
    size_t saved = scratch_save(w), count = 1;
    pending *stack;
    SCRATCH(w, stack, levels[id].depth + 1);
    stack[0] = (pending){id};

    while (count) {
        pending *top = &stack[count - 1];
        const level_node *l = &levels[top->id];
        memo_key key = key_of(ground, top->id);
        TRY(work_spend(w, 100));
        if (l->kind == LEVEL_FIXED) {
            *out = l->height;
        } else if (top->known || !recall(w, key, out)) {
            if (l->kind == LEVEL_GROUND) {
                TRY(ground->height_at(ground->context, w, l->place, out));
            } else if (top->known == 3) {
                *out = mixed(top->inputs, l->share);
            } else {
                stack[count++] = (pending){l->inputs[top->known]};
                continue;
            }
            TRY(remember(w, key, *out));
        }
        if (--count)
            top[-1].inputs[top[-1].known++] = *out;
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}
