/* server/commands/get.c: any GET, through the same routes, without a server. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "server/commands/command.h"
#include "server/pipeline.h"

typedef struct {
    const char *output;
} get_options;

static const field get_fields[] = {
    {FIELD(get_options, output, TEXT), .help = "Or -o: the file to write, if not standard output"},
};

static const schema get_schema = {SCHEMA(get_options, get_fields)};

static status save(const exchange *x, const char *path, problem *p)
{
    const blob *body = x->reply.body;
    FILE *file = path ? fopen(path, "wb") : stdout;
    bool written = file && fwrite(body->bytes, 1, body->size, file) == body->size;
    if ((file && fclose(file) != 0) || !written)
        return refuse(p, STATUS_FAILED, "cannot write %s: %s", path ? path : "the output",
                      strerror(errno));
    return STATUS_OK;
}

static status get(const invocation *inv, const void *options, problem *p)
{
    exchange x = {.request = {"GET", inv->operands[0], .host = inv->settings.listen}};
    work *w = work_create(inv->settings.simd);
    status st = w ? app_create(&x.app, &inv->settings, APP_VISITOR, p) : STATUS_NO_MEMORY;

    if (st == STATUS_OK && (st = pipeline_run(&x, w)) != STATUS_OK)
        *p = x.problem;
    if (st == STATUS_OK)
        st = save(&x, ((const get_options *)options)->output, p);

    exchange_release(&x);
    app_destroy(x.app);
    work_destroy(w);
    return st;
}

const command get_command = {"get",       "PATH", "Answer a GET without a server", 1, 1,
                             &get_schema, get};
