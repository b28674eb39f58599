#include "config/file_stamps.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "config/clock.h"

/* File times tick coarsely, so a file this young could change again and look the same. */
#define SETTLING_NS (30 * MILLISECOND_NS)

typedef struct {
    int error;
    ino_t inode;
    off_t size;
    int64_t changed_ns;
} file_state;

struct file_stamp {
    struct file_stamp *next;
    file_state seen;
    bool settled;
    char path[];
};

static file_state state_of(const char *path)
{
    struct stat s;
    return stat(path, &s) == 0 ? (file_state){0, s.st_ino, s.st_size, ns_of(s.st_ctim)}
                               : (file_state){errno};
}

status file_stamps_add(file_stamps **list, const char *path)
{
    size_t path_size = strlen(path) + 1;
    struct file_stamp *stamp = malloc(sizeof *stamp + path_size);
    if (!stamp)
        return STATUS_NO_MEMORY;

    int64_t now_ns = clock_ns(CLOCK_REALTIME);
    stamp->next = *list;
    stamp->seen = state_of(path);
    stamp->settled = llabs(now_ns - stamp->seen.changed_ns) > SETTLING_NS;
    memcpy(stamp->path, path, path_size);
    *list = stamp;
    return STATUS_OK;
}

bool file_stamps_are_current(const file_stamps *list)
{
    for (const struct file_stamp *s = list; s; s = s->next) {
        file_state now = state_of(s->path);
        if (!s->settled || now.error != s->seen.error || now.inode != s->seen.inode ||
            now.size != s->seen.size || now.changed_ns != s->seen.changed_ns)
            return false;
    }
    return true;
}

bool file_stamps_include(const file_stamps *list, const char *path)
{
    struct stat wanted, listed;
    for (const struct file_stamp *s = list; s && stat(path, &wanted) == 0; s = s->next)
        if (stat(s->path, &listed) == 0 && listed.st_dev == wanted.st_dev &&
            listed.st_ino == wanted.st_ino)
            return true;
    return false;
}

void file_stamps_release(file_stamps *list)
{
    for (struct file_stamp *next; list; list = next) {
        next = list->next;
        free(list);
    }
}
