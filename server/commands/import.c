/* server/commands/import.c: makes a saved world from an export. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/commands/command.h"
#include "server/store/making.h"

typedef struct {
    export_reader reader; /* Comes first. */
    FILE *file;
    char *line;
    size_t capacity;
} export_file;

static status read_line(export_reader *self, const char **line, size_t *size, problem *p)
{
    export_file *f = (export_file *)self;
    ssize_t length = getline(&f->line, &f->capacity, f->file);
    *line = f->line;
    *size = (size_t)MAX(0, length);
    return length < 0 && !feof(f->file)
               ? refuse(p, STATUS_FAILED, "cannot be read: %s", strerror(errno))
               : STATUS_OK;
}

static status import_file(const invocation *inv, const void *options, problem *p)
{
    const char *name = inv->operands[0], *path = inv->operands[1];
    export_file f = {{read_line}, strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe")};
    (void)options;
    if (!f.file)
        return refuse(p, STATUS_FAILED, "%s: cannot be read: %s", path, strerror(errno));

    app *a = NULL;
    work *w = work_create(inv->settings.simd);
    status st = w ? app_create(&a, &inv->settings, APP_IMPORTER, p) : STATUS_NO_MEMORY;
    if (st == STATUS_OK &&
        (st = store_import(a->store, a->recipes, w, name, &f.reader, p)) == STATUS_INVALID) {
        export_locate(&f.reader, p);
        problem cause = *p;
        refuse(p, st, "%s, %s; nothing was imported", path, cause.detail);
    }
    if (st == STATUS_OK)
        printf("imported %s at revision %" PRId64 "\n", name, f.reader.batches);

    app_destroy(a);
    work_destroy(w);
    export_reader_release(&f.reader);
    free(f.line);
    fclose(f.file);
    return st;
}

const command import_command = {
    "import", "NAME FILE", "Make a saved world from an export; - is standard input",
    2,        2,           .run = import_file};
