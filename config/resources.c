/* A container sees all the processors and memory of its host, and is throttled or killed for using
 * them. Its true share is in the files of its control group, of version 1 or 2. */
#include "config/resources.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/numbers.h"

/* The first or second number in a file. INFINITY where there is none, as for "max" and -1. */
static double read_limit(const char *folder, const char *name, int which)
{
    char path[2 * PATH_MAX], text[64] = "", *next = text;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    double value = strtod(next, &next);
    if (which == 1)
        value = strtod(next, NULL);
    return value > 0 ? value : INFINITY;
}

typedef struct {
    double processors, memory_bytes;
} limits;

/* A quota that is not there gives INFINITY or NAN, and fmin passes over both. */
static void narrow(limits *l, const char *group)
{
    l->processors =
        fmin(l->processors, read_limit(group, "cpu.max", 0) / read_limit(group, "cpu.max", 1));
    l->processors = fmin(l->processors, read_limit(group, "cpu.cfs_quota_us", 0) /
                                            read_limit(group, "cpu.cfs_period_us", 0));

    static const char *const memory_files[] = {"memory.max", "memory.high",
                                               "memory.limit_in_bytes"};
    for (size_t i = 0; i < COUNT_OF(memory_files); i++)
        l->memory_bytes = fmin(l->memory_bytes, read_limit(group, memory_files[i], 0));
}

/* A line is ID:CONTROLLERS:PATH. In a container, the mount may begin anywhere along that path, so
 * every folder from there up is read. */
static void narrow_by_line(limits *l, const char *root, char *line)
{
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || (controllers[0] && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
        return;

    char group[PATH_MAX];
    int mount_length =
        snprintf(group, sizeof group / 2, "%s/sys/fs/cgroup/%.64s", root, controllers);
    snprintf(group + mount_length, sizeof group / 2, "%s", strsep(&line, "\n"));
    for (char *end = group + strlen(group); end; end = strrchr(group + mount_length, '/')) {
        *end = '\0';
        narrow(l, group);
    }
}

resources resources_find(const char *root)
{
    cpu_set_t allowed;
    limits l = {sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1,
                (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)};

    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    while (groups && fgets(line, sizeof line, groups))
        narrow_by_line(&l, root, line);
    if (groups)
        fclose(groups);
    return (resources){(int)fmax(1, ceil(l.processors)), (uint64_t)l.memory_bytes};
}
