/* tests/bench/history.c: what a long history costs to import, to keep and to undo. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "core/base/hash.h"
#include "tests/bench/rows.h"
#include "tests/bench/servers.h"

#define WORLD "/v1/worlds/old"
#define HISTORY 100000
#define STROKES 100 /* To a round. */
#define LONE_STROKES 2000

static void print_stroke(buffer *out, const char *target, double x, double z, double radius)
{
    buffer_printf(out,
                  "{\"edits\":[{\"brush\":\"sculpt\",\"target\":\"%s\",\"center\":[%.2f,0,%.2f],"
                  "\"radius\":%g,\"strength\":%g}]}\n",
                  target, x, z, radius,
                  *target == 'v'       ? -8
                  : (int)(x * 100) % 2 ? 0.5
                                       : -0.5);
}

/* Strokes of radius 8 that lie 5 km apart. */
static void print_lone_strokes(buffer *out, const char *target, int count)
{
    for (int k = 0; k < count; k++) {
        uint64_t hash = hash_cell(1, k, 0);
        div_t place = div(k, 45);
        print_stroke(out, target, 5000 * (place.rem + 1 + 0.5 * hash_unit(hash, 0)),
                     5000 * (place.quot + 0.5 * hash_unit(hash, 1)), 8);
    }
}

static buffer begin_export(void)
{
    buffer lines = {0};
    buffer_text(&lines, "{\"recipe\":\"hills\",\"seed\":\"1\"}\n");
    return lines;
}

static double children_cpu_s(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static void report_import(const server *s, buffer *lines)
{
    double start_s = children_cpu_s();
    server_save(s, "export", lines);
    buffer_release(lines);
    server_run(
        s, "import.log",
        (const char *[]){getenv("TERRAIND"), "import", "old", "export", "--data", ".", NULL});
    printf("  import of %d strokes of radius 4 on one tile: %.1f s\n", HISTORY,
           children_cpu_s() - start_s);
}

static void write_and_discard(const server *s, const char *path, const char *body)
{
    buffer reply = server_write(s, "POST", path, body);
    buffer_release(&reply);
}

typedef struct {
    server *server;
    int done;
} player;

static score play(player *p, bool undoes)
{
    double start_us = clock_us(CLOCK_MONOTONIC);
    for (int k = 0; k < STROKES; k++, p->done++) {
        buffer body = {0};
        if (undoes)
            buffer_printf(&body, "{\"revisions\":[%d]}", p->done + 1);
        else
            print_stroke(&body, "surface", -500.3 * (p->done + 1), 77.7 * p->done, 8);
        write_and_discard(p->server, undoes ? WORLD "/undo" : WORLD "/edits", (char *)body.bytes);
        buffer_release(&body);
    }
    return (score){(clock_us(CLOCK_MONOTONIC) - start_us) / STROKES};
}

static score play_strokes(void *context)
{
    return play(context, false);
}

static score play_undos(void *context)
{
    return play(context, true);
}

static void race_undo(void)
{
    server s = server_prepare();
    buffer lines = begin_export();
    print_lone_strokes(&lines, "surface", 12 * STROKES);
    for (int k = 12 * STROKES; k < HISTORY; k++) {
        uint64_t hash = hash_cell(2, k, 0);
        print_stroke(&lines, "surface", 256 * hash_unit(hash, 0), 256 * hash_unit(hash, 1), 4);
    }
    report_import(&s, &lines);

    s = server_start_terraind_in(s);
    player undoer = {&s}, sculptor = {&s};
    race_run(&(race){
        "history: one of the first of 100,000 strokes, which none overlaps, in wall time",
        .rounds = 10,
        .contenders = {
            {"undoing it", .measure = play_undos, .context = &undoer},
            {"a new stroke like it", .measure = play_strokes, .context = &sculptor, 1 / 3.0},
        }});

    double start_us = clock_us(CLOCK_MONOTONIC);
    char body[64];
    snprintf(body, sizeof body, "{\"revisions\":[%d]}", 12 * STROKES + 1);
    write_and_discard(&s, WORLD "/undo", body);
    printf("  undoing the first of those that overlap: %.0f ms\n",
           (clock_us(CLOCK_MONOTONIC) - start_us) / 1e3);

    start_us = clock_us(CLOCK_MONOTONIC);
    buffer reply = server_write(&s, "PATCH", WORLD, "{\"recipe\":\"alpine\"}");
    printf("  changing the recipe: %.1f s\n", (clock_us(CLOCK_MONOTONIC) - start_us) / 1e6);
    buffer_release(&reply);
    server_stop(&s);
}

static double stored_kb(const server *s)
{
    char path[96];
    struct stat file;
    server_run(s, "backup.log",
               (const char *[]){getenv("TERRAIND"), "backup", "copy", "--data", ".", NULL});
    snprintf(path, sizeof path, "%s/copy", s->folder);
    REQUIRE(stat(path, &file) == 0 && remove(path) == 0);
    return (double)file.st_size / 1000;
}

static void report_size(const char *target)
{
    server s = server_start_terraind_in(server_prepare());
    buffer lines = {0};
    buffer reply = server_write(&s, "PUT", WORLD, "{\"recipe\":\"hills\",\"seed\":1}");
    double before_kb = stored_kb(&s);
    print_lone_strokes(&lines, target, LONE_STROKES);
    for (char *line = strtok((char *)lines.bytes, "\n"); line; line = strtok(NULL, "\n"))
        write_and_discard(&s, WORLD "/edits", line);
    printf("  a lone stroke of radius 8 on the %s: %.1f kB\n", target,
           (stored_kb(&s) - before_kb) / LONE_STROKES);
    buffer_release(&reply);
    buffer_release(&lines);
    server_stop(&s);
}

void bench_history(void)
{
    race_undo();
    report_size("surface");
    report_size("volume");
}
