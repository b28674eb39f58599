#include "config/shared.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#define BUCKETS 256

typedef struct entry {
    shared_item item; /* Comes first: it is what holders get. */
    struct entry *next;
    digest name;
    int references;
    bool is_made;
    status outcome;
    problem problem;
} entry;

/* The lock guards the buckets, and each entry's `next`, `references` and `is_made`. The rest of an
 * entry is its maker's until is_made, and then never changes. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_was_made = PTHREAD_COND_INITIALIZER;
static entry *buckets[BUCKETS];

/* What points at the entry of this name, or at NULL if there is none. */
static entry **link_to(digest name)
{
    entry **link = &buckets[name.low % BUCKETS];
    while (*link && !digest_equal((*link)->name, name))
        link = &(*link)->next;
    return link;
}

static void shared_release(shared_item *item)
{
    entry *e = (entry *)item;
    pthread_mutex_lock(&lock);
    bool was_last = --e->references == 0;
    if (was_last)
        *link_to(e->name) = e->next;
    pthread_mutex_unlock(&lock);

    if (was_last) {
        json_decref(item->text);
        pool_release(&item->memory);
        free(e);
    }
}

/* A new reference, or NULL. Unless the entry is made, it is new, and the caller must make it. */
static entry *join(digest name)
{
    pthread_mutex_lock(&lock);
    entry **link = link_to(name), *e = *link;
    if (e) {
        e->references++;
        while (!e->is_made)
            pthread_cond_wait(&one_was_made, &lock);
    } else if ((e = *link = malloc(sizeof *e))) {
        *e = (entry){{.release = shared_release}, .name = name, .references = 1};
    }
    pthread_mutex_unlock(&lock);
    return e;
}

status shared_get(digest name, shared_maker *make, const void *context, shared_item **out,
                  problem *p)
{
    entry *e = join(name);
    if (!e)
        return STATUS_NO_MEMORY;
    if (!e->is_made) {
        e->outcome = make(context, &e->item, &e->problem);
        pthread_mutex_lock(&lock);
        e->is_made = true;
        pthread_cond_broadcast(&one_was_made);
        pthread_mutex_unlock(&lock);
    }

    status st = e->outcome;
    if (st == STATUS_OK) {
        *out = &e->item;
    } else {
        *p = e->problem;
        shared_release(&e->item);
    }
    return st;
}
