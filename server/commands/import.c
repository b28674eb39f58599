/* server/commands/import.c: makes a saved world from an export. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/schema/document.h"
#include "server/commands/command.h"
#include "server/request/failure.h"
#include "server/store/writing.h"

typedef struct {
    FILE *file;
    char *line;
    size_t capacity, number, bodies;
    json_t *body;
} export_file;

static status next_body(void *context, const json_t **body, problem *p)
{
    export_file *f = context;
    json_decref(f->body);
    *body = f->body = NULL;

    for (ssize_t size; (size = getline(&f->line, &f->capacity, f->file)) >= 0;) {
        f->number++;
        if (strspn(f->line, " \t\r\n") == (size_t)size)
            continue;
        TRY(document_parse((const uint8_t *)f->line, (size_t)size, &f->body, p));
        *body = f->body;
        f->bodies++;
        return STATUS_OK;
    }
    if (ferror(f->file))
        return refuse(p, STATUS_FAILED, "cannot be read: %s", strerror(errno));
    return f->bodies
               ? STATUS_OK
               : refuse(p, STATUS_INVALID, "is empty, but must start with a recipe and a seed");
}

/* Each line is parsed alone, so the parser's own count of lines would mislead. */
static const char *without_line_number(const char *detail)
{
    int skipped = 0;
    sscanf(detail, "line %*[0-9]%*[,:] %n", &skipped);
    return detail + skipped;
}

static status import(const invocation *inv, const void *options, problem *p)
{
    const char *name = inv->operands[0], *path = inv->operands[1];
    export_file f = {.file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe")};
    (void)options;
    if (!f.file)
        return refuse(p, STATUS_FAILED, "%s: cannot be read: %s", path, strerror(errno));

    app *a = NULL;
    work *w = work_create(inv->settings.simd);
    status st = w ? app_create(&a, &inv->settings, APP_IMPORTER, p) : STATUS_NO_MEMORY;
    if (st == STATUS_OK &&
        (st = store_import(a->store, a->recipes, w, name, next_body, &f, p)) == STATUS_INVALID) {
        problem cause = *p;
        refuse(p, st, "%s, line %zu: %s; nothing was imported", path, f.number,
               without_line_number(failure_detail(st, &cause)));
    }
    if (st == STATUS_OK)
        printf("imported %s at revision %zu\n", name, f.bodies - 1);

    app_destroy(a);
    work_destroy(w);
    json_decref(f.body);
    free(f.line);
    fclose(f.file);
    return st;
}

const command import_command = {
    "import", "NAME FILE", "Make a saved world from an export; - is standard input",
    2,        2,           .run = import};
