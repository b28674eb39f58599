/* tests/bench/edit.c: a stroke from its POST to its rebuilt chunks, by the client's clock.
 *
 * A server whose folder is in memory does all the same work but for the fsync. */
#include <math.h>
#include <stdio.h>

#include "core/volume/density.h"
#include "tests/bench/rows.h"
#include "tests/bench/servers.h"

#define WORLD "/v1/worlds/dug"
#define FRAME_MS 16
#define STROKES 20 /* To a round. */

typedef struct {
    server server;
    int strokes;
    double best_ms;
} digger;

static void discard(buffer reply)
{
    buffer_release(&reply);
}

static digger start_digger(const char *parent)
{
    digger d = {server_start_terraind_under(parent), .best_ms = INFINITY};
    discard(server_write(&d.server, "PUT", WORLD, "{\"recipe\": \"caverns\", \"seed\": 42}"));
    return d;
}

/* The y of the chunk that holds the ground, at the north-west corner of column (x, 0). */
static int ground_chunk(const server *s, int x)
{
    char path[96];
    snprintf(path, sizeof path, WORLD "/region/height.f32?x=%d&width=1&height=1", x * CHUNK_CELLS);
    buffer reply = server_get(s, path);
    int y = (int)floorf(*(const float *)reply.bytes / CHUNK_CELLS);
    buffer_release(&reply);
    return y;
}

/* Digs at a chunk's corner, which is the worst place, and fetches the eight meshes one by one. */
static size_t dig_and_rebuild(const server *s, int x, int y)
{
    char text[160];
    snprintf(text, sizeof text,
             "{\"edits\": [{\"brush\": \"sculpt\", \"target\": \"volume\", \"radius\": 8,"
             " \"strength\": -8, \"center\": [%d, %d, 0]}]}",
             x * CHUNK_CELLS, y * CHUNK_CELLS);
    discard(server_write(s, "POST", WORLD "/edits", text));

    size_t bytes = 0;
    for (int k = 0; k < 8; k++) {
        snprintf(text, sizeof text, WORLD "/chunks/0/%d/%d/%d/mesh.glb", x - (k & 1),
                 y - (k >> 1 & 1), -(k >> 2));
        buffer mesh = server_get(s, text);
        bytes += mesh.size;
        buffer_release(&mesh);
    }
    return bytes;
}

static score play_round(void *context)
{
    digger *d = context;
    score sum = {0};
    for (int k = 0; k < STROKES; k++) {
        int x = 2 * d->strokes++, y = ground_chunk(&d->server, x);
        double start_us = clock_us(CLOCK_MONOTONIC);
        sum.bytes += dig_and_rebuild(&d->server, x, y);
        sum.cost += clock_us(CLOCK_MONOTONIC) - start_us;
    }
    score mean = {sum.cost / STROKES / 1000, sum.bytes / STROKES};
    d->best_ms = MIN(d->best_ms, mean.cost);
    return mean;
}

void bench_edit(void)
{
    digger memory = start_digger("/dev/shm"), disk = start_digger("/var/tmp");
    race_run(&(race){"edit: a radius-8 stroke in caverns and its 8 chunks, in wall time", "ms",
                     .rounds = 10,
                     .contenders = {
                         {"terraind, in /dev/shm", .measure = play_round, .context = &memory},
                         {"terraind, in /var/tmp", .measure = play_round, .context = &disk},
                     }});
    printf("  the fsync's share: %.1f ms\n  the rest within %d ms: %s\n",
           disk.best_ms - memory.best_ms, FRAME_MS, verdict(memory.best_ms < FRAME_MS));
    REQUIRE(server_answered(&disk.server, "miss") == 8 * (uint64_t)disk.strokes);
    server_stop(&memory.server);
    server_stop(&disk.server);
}
