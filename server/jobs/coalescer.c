#include "server/jobs/coalescer.h"

void coalescer_init(coalescer *c)
{
    *c = (coalescer){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void coalescer_release(coalescer *c)
{
    pthread_mutex_destroy(&c->lock);
}

/* The link that holds the key's leader, or the empty one where it would go. */
static member **link_of(coalescer *c, digest key)
{
    member **link = &c->leaders[key.low % COALESCER_BUCKETS];
    while (*link && !digest_equal((*link)->key, key))
        link = &(*link)->next;
    return link;
}

static bool join(coalescer *c, member *m, digest key, bool may_wait)
{
    if (m->leads)
        return true;
    pthread_mutex_lock(&c->lock);
    member **link = link_of(c, key), *leader = *link;
    *m = (member){key, .leads = !leader};
    if (!leader) {
        *link = m;
    } else if (may_wait) {
        m->next = leader->waiters;
        leader->waiters = m;
    }
    pthread_mutex_unlock(&c->lock);
    return !leader;
}

bool coalescer_lead(coalescer *c, member *m, digest key)
{
    return join(c, m, key, false);
}

bool coalescer_lead_or_wait(coalescer *c, member *m, digest key)
{
    return join(c, m, key, true);
}

member *coalescer_end_lead(coalescer *c, member *m)
{
    if (!m->leads)
        return NULL;
    pthread_mutex_lock(&c->lock);
    *link_of(c, m->key) = m->next;
    pthread_mutex_unlock(&c->lock);
    m->leads = false;
    return m->waiters;
}
