#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

#define FUZZ_BUDGET (WORK_BUDGET / 50000)

void require(bool condition, const char *statement)
{
    if (condition)
        return;
    fprintf(stderr, "It is not true that %s.\n", statement);
    abort();
}

work *fuzz_work(void)
{
    static work *w;
    if (!w)
        w = work_create(isa_best());
    require(w, "there is memory");
    work_reset(w);
    w->budget = FUZZ_BUDGET;
    return w;
}

app *fuzz_app(void)
{
    static const settings without_files = {.data = "tests/fuzz/no-data"};
    static app *a;
    if (!a)
        require(app_create(&a, &without_files, APP_VISITOR, &(problem){0}) == STATUS_OK,
                "the app starts");
    return a;
}

void require_verdict(status st, const problem *p)
{
    require(st == STATUS_OK || st == STATUS_TOO_COSTLY || (st == STATUS_INVALID && p->detail[0]),
            "the input is taken, too costly, or refused with a reason");
}

json_t *require_json(const reply *r)
{
    json_t *json = json_loadb((const char *)r->body->bytes, r->body->size, 0, NULL);
    require(json, "the reply is JSON");
    return json;
}
