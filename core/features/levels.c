#include "core/features/levels.h"

#include <string.h>

#define NEGLIGIBLE_SHARE 1e-6
#define NEGLIGIBLE_WEIGHT 1e-8
#define MAX_TERMS 8192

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

level_id level_mix(buffer *levels, level_id base, level_id from, level_id to, double share)
{
    if (from == to || share < NEGLIGIBLE_SHARE)
        return base;
    if (from == base && share > 1 - NEGLIGIBLE_SHARE)
        return to;
    return add(levels, (level_node){LEVEL_MIX, .inputs = {base, from, to}, .share = (float)share});
}

/* A level is a weighted sum of fixed and ground levels. Mixes are expanded from the latest down, so
 * each is met once with all of its weight, and is dropped if that is too little to matter. A road
 * at the end of a long chain of branches therefore costs only the last few. */
typedef struct {
    level_id id;
    double weight;
} term;

typedef struct {
    term *terms; /* By rising id. */
    size_t count;
} term_list;

static status add_term(term_list *sum, work *w, term added)
{
    size_t k = sum->count;
    while (k && sum->terms[k - 1].id > added.id)
        k--;
    TRY(work_spend(w, 20 + 2 * (sum->count - k)));
    if (k && sum->terms[k - 1].id == added.id) {
        sum->terms[k - 1].weight += added.weight;
        return STATUS_OK;
    }
    if (sum->count == MAX_TERMS)
        return STATUS_TOO_COSTLY;
    memmove(sum->terms + k + 1, sum->terms + k, (sum->count++ - k) * sizeof added);
    sum->terms[k] = added;
    return STATUS_OK;
}

static status expand(const level_node *levels, level_id id, const level_source *ground, work *w,
                     float *out)
{
    size_t saved = scratch_save(w);
    term_list sum = {.count = 1};
    SCRATCH(w, sum.terms, MAX_TERMS);
    sum.terms[0] = (term){id, 1};

    double total = 0;
    while (sum.count) {
        term t = sum.terms[--sum.count];
        const level_node *l = &levels[t.id];
        if (fabs(t.weight) < NEGLIGIBLE_WEIGHT)
            continue;
        if (l->kind == LEVEL_MIX) {
            const double shares[] = {1, -l->share, l->share};
            for (int k = 0; k < 3; k++)
                TRY(add_term(&sum, w, (term){l->inputs[k], t.weight * shares[k]}));
        } else {
            float height;
            TRY(level_resolve(levels, t.id, ground, w, &height));
            total += t.weight * height;
        }
    }
    *out = (float)total;
    scratch_restore(w, saved);
    return STATUS_OK;
}

status level_resolve(const level_node *levels, level_id id, const level_source *ground, work *w,
                     float *out)
{
    const level_node *l = &levels[id];
    memo_key key = {ground->recipe, ground->seed, MEMO_FEATURE_LEVEL, .x = id};
    const float *known = l->kind == LEVEL_FIXED ? &l->height : work_recall(w, &key);
    if (known) {
        *out = *known;
        return work_spend(w, 100);
    }
    TRY(l->kind == LEVEL_GROUND ? ground->height_at(ground->context, w, l->place, out)
                                : expand(levels, id, ground, w, out));
    float *kept = work_allocate(w, sizeof *kept);
    if (!kept)
        return STATUS_NO_MEMORY;
    *kept = *out;
    memo_add(w->memo, &key, kept);
    return STATUS_OK;
}
