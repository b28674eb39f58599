#include "server/commands/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

status refuse_unwritable(const char *path, int error, problem *p)
{
    return refuse(p, STATUS_FAILED, "cannot write %s: %s", path, strerror(error));
}

output output_open(const char *path)
{
    FILE *file = path ? fopen(path, "wb") : stdout;
    return (output){path, file, file ? 0 : errno};
}

bool output_write(output *o, const void *bytes, size_t size)
{
    if (!o->error && fwrite(bytes, 1, size, o->file) != size)
        o->error = errno;
    return !o->error;
}

status output_close(output *o, status st, problem *p)
{
    struct stat made;
    bool is_own_file = o->path && o->file && lstat(o->path, &made) == 0 && S_ISREG(made.st_mode);
    if (o->file && fclose(o->file) != 0 && !o->error)
        o->error = errno;
    if (o->error)
        st = refuse_unwritable(o->path ? o->path : "the output", o->error, p);
    if (st != STATUS_OK && is_own_file)
        unlink(o->path); /* A raw raster that is cut short could pass for a smaller one. */
    return st;
}
