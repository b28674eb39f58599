#include "core/queries/find/search.h"

bool search_is_crowded(const place_search *s, double west, double north, double east, double south)
{
    double least = (double)s->query.separation * s->query.separation;
    for (const found_place *p = s->places; p < s->places + s->count; p++) {
        double x = MAX(p->position.x - west, east - p->position.x),
               z = MAX(p->position.z - north, south - p->position.z);
        if (x * x + z * z < least)
            return true;
    }
    return false;
}

void search_offer(place_search *s, const world *wd, found_place place)
{
    double x = place.position.x, z = place.position.z;
    place.distance = length_2d(x - s->query.x, z - s->query.z);
    if (place.distance > s->query.radius || !world_holds_place(wd, x, z) ||
        search_is_crowded(s, x, z, x, z))
        return;

    int at = s->count;
    for (; at && s->places[at - 1].distance > place.distance; at--)
        s->places[at] = s->places[at - 1];
    s->places[at] = place;
    s->count = MIN(s->count + 1, s->query.count);
}
