#include "core/recipe/shared_item.h"

#include <stdlib.h>

static void release_unshared(shared_item *item)
{
    json_decref(item->text);
    pool_release(&item->memory);
    free(item);
}

status unshared_get(digest name, shared_maker *make, const void *context, shared_item **out,
                    problem *p)
{
    (void)name;
    if (!(*out = malloc(sizeof **out)))
        return STATUS_NO_MEMORY;
    **out = (shared_item){.release = release_unshared};
    status st = make(context, *out, p);
    if (st != STATUS_OK)
        release_unshared(*out);
    return st;
}
