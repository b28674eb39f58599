#include "config/resources.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/unit/harness.h"

#define GROUPS "/sys/fs/cgroup"

typedef struct {
    const char *path, *text;
} file;

static int remove_entry(const char *path, const struct stat *seen, int type, struct FTW *place)
{
    (void)seen, (void)type, (void)place;
    return remove(path);
}

/* What is found under a root that holds just these files. The list ends with a zeroed one. */
static resources resources_with(const file *files)
{
    char root[] = "/tmp/terraind-XXXXXX", path[256];
    assert_non_null(mkdtemp(root));
    for (; files->path; files++) {
        snprintf(path, sizeof path, "%s%s", root, files->path);
        for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            mkdir(path, 0700);
        }
        FILE *out = fopen(path, "w");
        assert_true(out && fputs(files->text, out) >= 0 && fclose(out) == 0);
    }
    resources found = resources_find(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    return found;
}

#define RESOURCES_WITH(...) resources_with((const file[]){__VA_ARGS__, {0}})

TEST(version_2_gives_the_least_limit_of_a_group_and_those_above_it)
{
    resources r = RESOURCES_WITH(
        {"/proc/self/cgroup", "0::/pod/app\n"}, {GROUPS "/pod/app/cpu.max", "50000 100000\n"},
        {GROUPS "/pod/app/memory.max", "max\n"}, {GROUPS "/pod/memory.max", "268435456\n"},
        {GROUPS "/memory.max", "999999999\n"});
    assert_int_equal(r.processors, 1);
    assert_int_equal(r.memory_bytes, 268435456);
}

TEST(version_1_is_read_where_a_container_has_its_own_group_at_the_top)
{
    resources r =
        RESOURCES_WITH({"/proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n0::/\n"},
                       {GROUPS "/cpu,cpuacct/cpu.cfs_quota_us", "100000\n"},
                       {GROUPS "/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                       {GROUPS "/memory/memory.limit_in_bytes", "134217728\n"});
    assert_int_equal(r.processors, 1);
    assert_int_equal(r.memory_bytes, 134217728);
}

TEST(without_limits_it_is_the_whole_machine)
{
    resources machine = resources_with(&(file){0});
    resources r = RESOURCES_WITH(
        {"/proc/self/cgroup", "2:memory:/\n1:cpu:/\n0::/\n"}, {GROUPS "/cpu.max", "max 100000\n"},
        {GROUPS "/cpu/cpu.cfs_quota_us", "-1\n"}, {GROUPS "/cpu/cpu.cfs_period_us", "100000\n"},
        {GROUPS "/memory/memory.limit_in_bytes", "9223372036854771712\n"});
    assert_int_equal(r.processors, machine.processors);
    assert_int_equal(r.memory_bytes, machine.memory_bytes);
}
