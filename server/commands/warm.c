/* server/commands/warm.c: fills the disk cache, by asking the pipeline for tiles as clients would.
 *
 * Each worker takes the next tile of the list until none is left. The main thread watches the
 * signals and the cache, and shows the progress. All that they both change is atomic. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/queries/spawn.h"
#include "server/commands/command.h"
#include "server/commands/progress.h"
#include "server/commands/signals.h"
#include "server/commands/warm_options.h"
#include "server/request/pipeline.h"

#define DEFAULT_RADIUS_TILES 4
#define WATCH_INTERVAL_NS 100000000
#define HITS_PER_FLUSH 1024 /* The cache notes only so many uses between two flushes. */

static const char *const default_products[] = {"height.png", "mesh.glb", "objects.json"};

/* What is to be warmed. */
typedef struct {
    app *app;
    const char *world;
    nearby_tiles tiles;
    const char *const *products;
    size_t product_count;
    lod_set lods_of[MAX_WARM_PRODUCTS];
    sigset_t stop_signals;
} warm_plan;

typedef enum { RUNNING, INTERRUPTED, CACHE_FULL, WRITE_DROPPED, TILE_FAILED } pass_state;

/* One pass over the first `count` tiles. */
typedef struct {
    const warm_plan *plan;
    size_t count;
    bool backwards;

    atomic_size_t taken, done, made, found, bytes;
    atomic_int busy_workers;
    _Atomic pass_state state;
    problem problem; /* Belongs to the worker that set TILE_FAILED, until all have finished. */
} pass;

/* One worker's part in a pass: it takes tiles until none is left. */
typedef struct {
    job job; /* Comes first, so that the job can find its pass. */
    pass *pass;
} pass_job;

/* What is left of a reply once its exchange is over. */
typedef struct {
    digest key;
    size_t size;
    bool compresses, made;
} reply_summary;

static status request_tile(const warm_plan *plan, work *w, nearby_tile t, const char *name,
                           request headers, reply_summary *out, problem *p)
{
    char path[URL_MAX_SIZE + 1]; /* One too long, so that a cut path is refused. */
    snprintf(path, sizeof path, "/v1/worlds/%s/tiles/%d/%d/%d/%s", plan->world, t.lod, t.x, t.z,
             name);
    exchange x = {plan->app, .request = headers};
    x.request.method = "GET";
    x.request.target = path;

    status st = pipeline_run(&x, w);
    if (st != STATUS_OK)
        refuse(p, st, "%.200s: %s", path, problem_text(&x.problem, st));
    *out = (reply_summary){x.reply.key, x.reply.body ? x.reply.body->size : 0, x.reply.compresses,
                           x.reply.source == SOURCE_MISS};
    exchange_release(&x);
    return st;
}

/* Finds the lods that each product has, by conditional requests, which generate nothing. Two
 * spellings of one product count once. It is an error to name a product that has none. */
static status match_lods(warm_plan *plan, work *w, lod_set wanted, bool named, problem *p)
{
    digest keys[MAX_WARM_PRODUCTS][MAX_LOD + 1] = {0};
    for (size_t i = 0; i < plan->product_count; i++) {
        problem refusal = {0};
        bool exists = false;
        for (int lod = MAX_LOD; lod >= 0; lod--) {
            reply_summary r;
            if (!(wanted >> lod & 1) ||
                request_tile(plan, w, (nearby_tile){lod}, plan->products[i],
                             (request){.if_none_match = "*"}, &r, &refusal) != STATUS_OK)
                continue;
            exists = true;
            keys[i][lod] = r.key;
            size_t first = 0;
            while (!digest_equal(keys[first][lod], r.key))
                first++;
            plan->lods_of[first] |= 1u << lod;
        }
        if (named && !exists)
            return refuse(p, STATUS_INVALID, "%s", refusal.detail);
    }
    return STATUS_OK;
}

static lod_set lods_to_span(const world *wd, double radius_m)
{
    int last = 0;
    while (last < MAX_LOD && tile_side_m(wd, last) < 2 * radius_m)
        last++;
    return (2u << last) - 1;
}

static status make_plan(warm_plan *plan, const warm_options *o, const world *wd, work *w,
                        problem *p)
{
    vicinity v = {o->places, o->at.count, o->radius, o->lod_set};
    place start;
    if (!v.place_count) {
        spawn_point spawn;
        TRY(spawn_find(wd, w, &spawn));
        start = (place){spawn.position[0], spawn.position[2]};
        v.places = &start;
        v.place_count = 1;
    }
    if (isnan(v.radius_m))
        v.radius_m = DEFAULT_RADIUS_TILES * tile_side_m(wd, 0);

    bool named = o->product.count > 0;
    plan->products = named ? o->product.items : default_products;
    plan->product_count = named ? o->product.count : COUNT_OF(default_products);
    TRY(match_lods(plan, w, v.lods ? v.lods : lods_to_span(wd, v.radius_m), named, p));

    v.lods = 0;
    for (size_t i = 0; i < plan->product_count; i++)
        v.lods |= plan->lods_of[i];
    return vicinity_tiles(&v, wd, &plan->tiles, p);
}

/* True for the first reason to end, which is the one that counts. */
static bool end_pass(pass *s, pass_state why)
{
    return atomic_compare_exchange_strong(&s->state, &(pass_state){RUNNING}, why);
}

static status warm_reply(pass *s, work *w, nearby_tile t, const char *name, const char *coding,
                         reply_summary *r, problem *p)
{
    TRY(request_tile(s->plan, w, t, name, (request){.accept_encoding = coding}, r, p));
    s->bytes += r->size;
    if (r->made)
        s->made++;
    else if (++s->found % HITS_PER_FLUSH == 0)
        disk_cache_flush(s->plan->app->disk);
    return STATUS_OK;
}

static status warm_tile(pass *s, work *w, nearby_tile t, problem *p)
{
    const warm_plan *plan = s->plan;
    for (size_t i = 0; i < plan->product_count; i++) {
        if (!(plan->lods_of[i] >> t.lod & 1))
            continue;
        reply_summary r;
        TRY(warm_reply(s, w, t, plan->products[i], NULL, &r, p));
        if (r.compresses)
            TRY(warm_reply(s, w, t, plan->products[i], "gzip", &r, p));
    }
    s->done++;
    return STATUS_OK;
}

static status run_pass_job(job *j, work *w)
{
    pass *s = ((pass_job *)j)->pass;
    problem p = {0};
    for (size_t i; s->state == RUNNING && (i = s->taken++) < s->count;) {
        nearby_tile t = s->plan->tiles.items[s->backwards ? s->count - 1 - i : i];
        if (warm_tile(s, w, t, &p) != STATUS_OK && end_pass(s, TILE_FAILED))
            s->problem = p;
    }
    return STATUS_OK;
}

static void finish_pass_job(job *j, status st)
{
    (void)st;
    ((pass_job *)j)->pass->busy_workers--;
}

/* Ends the pass when the cache can take no more. While warming, the cache evicts by age alone, so
 * all older entries go before any reply of this pass. It has therefore evicted one of those if, and
 * only if, it holds fewer entries than the pass has had replies. */
static void watch_cache(pass *s)
{
    disk_cache *disk = s->plan->app->disk;
    size_t replies = s->made + s->found;
    disk_cache_flush(disk);
    disk_cache_stats stats = disk_cache_measure(disk);
    if (stats.dropped_writes)
        end_pass(s, WRITE_DROPPED);
    else if (stats.entries < replies && !s->backwards)
        end_pass(s, CACHE_FULL);
}

static void run_pass(pass *s, const char *noun)
{
    const warm_plan *plan = s->plan;
    progress bar = progress_begin(s->count, noun);
    pass_job jobs[MAX_THREADS];
    for (int i = 0; i < plan->app->settings->threads; i++) {
        jobs[i] = (pass_job){{run_pass_job, finish_pass_job}, s};
        s->busy_workers++;
        workers_submit(plan->app->threads[GENERATORS], &jobs[i].job);
    }
    for (bool busy = true; busy;) {
        if (sigtimedwait(&plan->stop_signals, NULL, &(struct timespec){0, WATCH_INTERVAL_NS}) > 0)
            end_pass(s, INTERRUPTED);
        busy = s->busy_workers > 0;
        watch_cache(s);
        progress_show(&bar, s->done);
    }
    progress_end(&bar);
}

/* The nearest tiles came first, so they were the first to be evicted. Going back over the list
 * restores them, at the cost of the farthest. */
static status refuse_full_cache(const pass *full, problem *p)
{
    const warm_plan *plan = full->plan;
    run_pass(&(pass){plan, full->done, .backwards = true}, "tiles revisited, to keep the nearest");
    double needed = (double)full->bytes / (double)full->done * (double)plan->tiles.count;
    return refuse(p, STATUS_NO_SPACE,
                  "the cache is too small: these %zu tiles come to about %.1f MB, and a "
                  "--cache-size of %.1f MB holds only the nearest",
                  plan->tiles.count, needed / 1e6, (double)plan->app->settings->cache_size / 1e6);
}

static status run_plan(const warm_plan *plan, problem *p)
{
    pass s = {plan, plan->tiles.count};
    run_pass(&s, "tiles");

    switch (atomic_load(&s.state)) {
    case RUNNING:
        break;
    case INTERRUPTED:
        return refuse(p, STATUS_FAILED, "stopped after %zu of %zu tiles; run it again to go on",
                      (size_t)s.done, s.count);
    case CACHE_FULL:
        return refuse_full_cache(&s, p);
    case WRITE_DROPPED:
        return refuse(p, STATUS_NO_SPACE, "%s",
                      disk_cache_measure(plan->app->disk).faults
                          ? "the disk cache cannot be written"
                          : "the cache is too small for a single reply; raise --cache-size");
    case TILE_FAILED:
        return refuse(p, STATUS_FAILED, "%s", s.problem.detail);
    }
    printf("Tiles: %zu. Replies made: %zu, already there: %zu. Size: %.1f MB\n", s.count,
           (size_t)s.made, (size_t)s.found, (double)s.bytes / 1e6);
    return STATUS_OK;
}

static status warm(const invocation *inv, const void *options, problem *p)
{
    if (!inv->settings.cache_size)
        return refuse(p, STATUS_INVALID,
                      "the disk cache is off, so there is nothing to warm; raise --cache-size");

    warm_plan plan = {.world = inv->operands[0], .stop_signals = block_stop_signals()};
    open_world opened = {0};
    work *w = work_create(inv->settings.simd);

    status st = w ? app_create(&plan.app, &inv->settings, APP_WARMER, p) : STATUS_NO_MEMORY;
    if (st == STATUS_OK)
        st = world_open(&opened, plan.app, plan.world, true, p);
    if (st == STATUS_OK)
        st = make_plan(&plan, options, &opened.view, w, p);
    if (st == STATUS_OK)
        st = run_plan(&plan, p);

    free(plan.tiles.items);
    world_close(&opened);
    app_destroy(plan.app);
    work_destroy(w);
    return st;
}

const command warm_command = {"warm",       "WORLD", "Fill the disk cache around some places", 1, 1,
                              &warm_schema, warm};
