/* tests/exact/places.c: the probe's hashes of found places, and of a route. */
#include "core/queries/find/find.h"
#include "core/queries/route/route.h"
#include "tests/exact/probe.h"

static void mix_position(uint64_t *hash, vec3 position)
{
    mix_number(hash, position.x);
    mix_number(hash, position.y);
    mix_number(hash, position.z);
}

static status hash_places(const world *wd, work *w, pool *memory, uint64_t *hashes, problem *p)
{
    place_search *found[PLACE_COAST + 1];
    for (int kind = 0; kind <= PLACE_COAST; kind++) {
        find_query query = {kind, 10.5,          -3, 20000, 3, 1000, .prominence = 30, 20,
                            12,   .min_width = 1};
        work_reset(w);
        TRY(find_begin(&query, wd, memory, &found[kind]));
        while (!found[kind]->is_done)
            TRY(find_step(found[kind], wd, w));
        for (int k = 0; k < found[kind]->count; k++)
            mix_position(&hashes[kind], found[kind]->places[k].position);
    }

    vec3 from = found[PLACE_FLAT]->places[0].position, to = found[PLACE_FLAT]->places[1].position;
    route_search *route;
    TRY(route_begin(&(route_query){{from.x, from.z}, {to.x, to.z}, 0.1f, 30}, wd, w, memory, &route,
                    p));
    while (route->phase != ROUTE_DONE)
        TRY(route_step(route, wd, w, p));
    for (size_t k = 0; k < route->profile.count; k++)
        mix_position(&hashes[PLACE_COAST + 1], route_point(route, k));
    return STATUS_OK;
}

status print_places(const char *name, const recipe *r, work *w, problem *p)
{
    world wd = probed_world(r);
    pool memory = {0};
    uint64_t hashes[PLACE_COAST + 2] = {0};
    status st = hash_places(&wd, w, &memory, hashes, p);
    pool_release(&memory);
    print_hashes(name, "places", hashes, COUNT_OF(hashes));
    return st;
}
