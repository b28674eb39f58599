#include "server/flights.h"

void flights_init(flights *f)
{
    *f = (flights){0};
    pthread_mutex_init(&f->lock, NULL);
}

void flights_release(flights *f)
{
    pthread_mutex_destroy(&f->lock);
}

/* The link that holds the key's leader, or the empty one where it would go. */
static passenger **link_of(flights *f, cache_key key)
{
    passenger **link = &f->leaders[key.low % FLIGHT_BUCKETS];
    while (*link && ((*link)->key.high != key.high || (*link)->key.low != key.low))
        link = &(*link)->next;
    return link;
}

bool flights_board(flights *f, passenger *p, cache_key key)
{
    *p = (passenger){.key = key};
    pthread_mutex_lock(&f->lock);
    passenger **link = link_of(f, key), *leader = *link;
    if (leader) {
        p->next = leader->followers;
        leader->followers = p;
    } else {
        *link = p;
    }
    pthread_mutex_unlock(&f->lock);
    return !leader;
}

passenger *flights_land(flights *f, passenger *leader)
{
    pthread_mutex_lock(&f->lock);
    *link_of(f, leader->key) = leader->next;
    pthread_mutex_unlock(&f->lock);
    return leader->followers;
}
