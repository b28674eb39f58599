/* tests/bench/main.c: runs the rows that are named, or else all of them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/race.h"
#include "tests/bench/rows.h"
#include "tests/bench/scene.h"

static const struct row {
    const char *name;
    void (*run)(void);
} rows[] = {
    {"noise", bench_noise},
    {"png", bench_png},
    {"hills", bench_hills},
    {"alpine", bench_alpine},
    {"peaks", bench_peaks},
    {"earth", bench_earth},
    {"gorges", bench_gorges},
    {"rivers", bench_rivers},
    {"mesh", bench_mesh},
    {"objects", bench_objects},
    {"volume", bench_volume},
    {"places", bench_places},
    {"library", bench_library},
    {"hills-http", bench_hills_http},
    {"memory-hit", bench_memory_hit},
    {"disk-hit", bench_disk_hit},
    {"edit", bench_edit},
    {"history", bench_history},
    {"start-up", bench_start_up},
};

static const struct row *find_row(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(rows[i].name, name) == 0)
            return &rows[i];

    fprintf(stderr, "%s is not a row. Allowed:", name);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        fprintf(stderr, " %s", rows[i].name);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static void print_machine(void)
{
    char line[256], processor[128] = "An unknown processor";
    FILE *info = fopen("/proc/cpuinfo", "re");
    while (info && fgets(line, sizeof line, info))
        sscanf(line, "model name : %127[^\n]", processor);
    if (info)
        fclose(info);
    printf("%s, %s, compiler %s\nA ratio is the peer's cost over terraind's.\n\n", processor,
           isa_names[scene_isa()], __VERSION__);
}

int main(int argc, char **argv)
{
    print_machine();
    race_print_heading();
    for (int i = 1; i < argc; i++)
        find_row(argv[i])->run();
    for (size_t i = 0; argc == 1 && i < COUNT_OF(rows); i++)
        rows[i].run();
    return EXIT_SUCCESS;
}
