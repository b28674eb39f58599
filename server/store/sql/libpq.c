#include "server/store/sql/libpq.h"

#include <dlfcn.h>

struct libpq pq;

status libpq_load(problem *p)
{
    void *library = dlopen("libpq.so.5", RTLD_NOW);
#define FIND(name) &&(*(void **)&pq.name = dlsym(library, "PQ" #name))
    if (library EACH_LIBPQ_FUNCTION(FIND))
        return STATUS_OK;
    return refuse(p, STATUS_FAILED, "PostgreSQL needs libpq 14 or later, Debian's libpq5: %s",
                  dlerror());
}
