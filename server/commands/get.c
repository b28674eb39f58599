/* server/commands/get.c: any GET, through the same routes, without a server. */
#include <stdio.h>
#include <string.h>

#include "server/commands/command.h"
#include "server/commands/output.h"
#include "server/request/pipeline.h"

typedef struct {
    const char *output;
} get_options;

static const field get_fields[] = {
    {FIELD(get_options, output, TEXT), .help = "Or -o: the file to write, if not standard output"},
};

static const schema get_schema = {SCHEMA(get_options, get_fields)};

/* Writes the reply that is ready, and the rest of it if it is a stream. */
static status save(exchange *x, work *w, const char *path)
{
    output out = output_open(path);
    status st = STATUS_OK;
    while (st == STATUS_OK && output_write(&out, x->reply.body->bytes, x->reply.body->size) &&
           x->reply.has_more)
        st = pipeline_run_more(x, w);
    return output_close(&out, st, &x->problem);
}

/* Without headers, a range that was found or defaulted would be lost. */
static void report_range(const reply *r)
{
    for (const header *h = r->headers; h && r->is_stream; h = h->next)
        if (strcmp(h->name, "X-Height-Range") == 0)
            fprintf(stderr, "%s: %s\n", h->name, h->value);
}

static status get(const invocation *inv, const void *options, problem *p)
{
    exchange x = {.request = {"GET", inv->operands[0], .host = inv->settings.listen}};
    work *w = NULL;
    status st = app_create(&x.app, &inv->settings, APP_VISITOR, &x.problem);

    if (st == STATUS_OK) {
        w = work_create_sharing(inv->settings.simd, SCRATCH_BYTES, x.app->memo);
        st = w ? pipeline_run(&x, w) : STATUS_NO_MEMORY;
    }
    if (st == STATUS_OK)
        st = save(&x, w, ((const get_options *)options)->output);
    report_range(&x.reply);
    *p = x.problem;

    exchange_release(&x);
    work_destroy(w);
    app_destroy(x.app);
    return st;
}

const command get_command = {"get",       "PATH", "Answer a GET without a server", 1, 1,
                             &get_schema, get};
