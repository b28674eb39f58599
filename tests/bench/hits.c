/* tests/bench/hits.c: tiles that are cached, against nginx serving the same bytes from files. */
#include <stdio.h>

#include "tests/bench/load.h"
#include "tests/bench/rows.h"

#define TILE_PATH "/v1/worlds/hills:42/tiles/0/%d/0/normal.png" /* About 70 kB. */
#define FILE_PATH "/%d.png"
#define TILES 64 /* More than SQLite's page cache holds. */

/* Has terraind generate each tile, and gives a copy to `mirror`, if there is one. */
static void warm(const server *terraind, const server *mirror)
{
    for (int x = 0; x < TILES; x++) {
        char path[64];
        snprintf(path, sizeof path, TILE_PATH, x);
        buffer tile = server_get(terraind, path);
        snprintf(path, sizeof path, FILE_PATH, x);
        if (mirror)
            server_save(mirror, path, &tile);
        buffer_release(&tile);
    }
}

static contender serving(const char *name, load *l, double target)
{
    return (contender){name, .measure = load_measure, .context = l, .target = target};
}

void bench_memory_hit(void)
{
    server terraind = server_start_terraind(NULL, NULL), nginx = server_start_nginx();
    warm(&terraind, &nginx);

    race_run(&(race){"memory-hit: the server's CPU for each request", .rounds = LOAD_ROUNDS,
                     .contenders = {
                         serving("terraind", &(load){&terraind, TILE_PATH, TILES}, 0),
                         serving("nginx", &(load){&nginx, FILE_PATH, TILES}, 0.83),
                     }});
    REQUIRE(server_answered(&terraind, "miss") == TILES && !server_answered(&terraind, "disk"));
    server_stop(&terraind);
    server_stop(&nginx);
}

void bench_disk_hit(void)
{
    server disk = server_start_terraind("--memory-cache", "0");
    server memory = server_start_terraind(NULL, NULL);
    warm(&disk, NULL);
    warm(&memory, NULL);
    while (server_metric(&disk, "disk_cache_entries") < TILES)
        REQUIRE(server_metric(&disk, "disk_cache_dropped_writes_total") == 0);

    race_run(&(race){"disk-hit: the same from SQLite", .rounds = LOAD_ROUNDS,
                     .contenders = {
                         serving("terraind", &(load){&disk, TILE_PATH, TILES}, 0),
                         serving("its own memory hit", &(load){&memory, TILE_PATH, TILES}, 1.0 / 3),
                     }});
    REQUIRE(server_answered(&disk, "miss") == TILES);
    server_stop(&disk);
    server_stop(&memory);
}
