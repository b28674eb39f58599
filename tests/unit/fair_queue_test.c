#include "server/jobs/fair_queue.h"

#include "tests/unit/harness.h"

#define MS ((int64_t)1000000)

/* A client that sends the same request again as soon as it is answered. */
typedef struct {
    job job; /* Comes first. */
    client client;
    int64_t cost_ns, served_ns;
    bool reconnects;
} sender;

static fair_queue queue;
static job_list nothing_running = TAILQ_HEAD_INITIALIZER(nothing_running);

static void join(sender *s, job_lane lane, int64_t cost_ns, bool has_priority)
{
    *s = (sender){{.lane = lane, has_priority, &s->client}, .cost_ns = cost_ns};
    fair_queue_add(&queue, &s->job);
}

static sender *serve_next(void)
{
    sender *s = (sender *)fair_queue_take(&queue, &nothing_running);
    fair_queue_charge(&queue, &s->job, s->cost_ns);
    s->served_ns += s->cost_ns;
    if (s->reconnects)
        s->client = (client){0};
    fair_queue_add(&queue, &s->job);
    return s;
}

static void serve_for(int64_t duration_ns)
{
    while (duration_ns > 0)
        duration_ns -= serve_next()->cost_ns;
}

TEST(tiles_get_four_times_the_time_of_bulk_work_however_many_send_it)
{
    static sender meshes[200], tile;
    fair_queue_init(&queue);
    for (size_t k = 0; k < COUNT_OF(meshes); k++)
        join(&meshes[k], WORK_LARGE_MESH, 100 * MS, false);
    join(&tile, WORK_RASTER, MS, false);
    serve_for(10000 * MS);
    assert_near((double)tile.served_ns / MS, 8000, 100);
}

TEST(connections_of_one_kind_get_equal_time)
{
    sender heavy, light;
    fair_queue_init(&queue);
    join(&heavy, WORK_RASTER, 20 * MS, false);
    join(&light, WORK_RASTER, MS, false);
    serve_for(10000 * MS);
    assert_true(light.served_ns > 2000 * MS && heavy.served_ns > 2000 * MS);
}

TEST(a_newcomer_goes_ahead_of_most_who_have_been_busy)
{
    static sender busy[200], newcomer;
    fair_queue_init(&queue);
    for (size_t k = 0; k < COUNT_OF(busy); k++)
        join(&busy[k], WORK_RASTER, 20 * MS, false);
    for (int round = 0; round < 10; round++) {
        serve_for(4700 * MS);
        join(&newcomer, WORK_RASTER, MS, false);
        int ahead = 0;
        while (serve_next() != &newcomer)
            ahead++;
        assert_in_range(ahead, 0, 50);
        newcomer.client.has_left = true;
        job_list gone = TAILQ_HEAD_INITIALIZER(gone);
        fair_queue_move_overdue(&queue, &gone, -1);
    }
}

TEST(new_connections_cannot_starve_an_old_one)
{
    sender fresh[10], old;
    fair_queue_init(&queue);
    join(&old, WORK_QUERY, 5 * MS, false);
    for (size_t k = 0; k < COUNT_OF(fresh); k++) {
        join(&fresh[k], WORK_QUERY, 5 * MS, false);
        fresh[k].reconnects = true;
    }
    serve_for(11000 * MS);
    assert_true(old.served_ns > 300 * MS);
}

TEST(priority_goes_first_but_leaves_the_others_a_tenth)
{
    sender with, without;
    fair_queue_init(&queue);
    join(&without, WORK_RASTER, MS, false);
    join(&with, WORK_REGION, MS, true);
    serve_for(400 * MS);
    assert_int_equal(without.served_ns, 0);
    serve_for(10100 * MS);
    assert_near((double)without.served_ns / MS, 1000, 120);
}

TEST(a_job_waits_while_one_that_excludes_it_runs)
{
    job jobs[] = {{.exclusive = 1}, {.exclusive = 1}, {.exclusive = 2}};
    job_list running = TAILQ_HEAD_INITIALIZER(running);
    fair_queue_init(&queue);
    for (size_t k = 0; k < COUNT_OF(jobs); k++)
        fair_queue_add(&queue, &jobs[k]);

    assert_ptr_equal(fair_queue_take(&queue, &running), &jobs[0]);
    TAILQ_INSERT_TAIL(&running, &jobs[0], link);
    assert_ptr_equal(fair_queue_take(&queue, &running), &jobs[2]);
    assert_null(fair_queue_take(&queue, &running));
    assert_ptr_equal(fair_queue_take(&queue, &nothing_running), &jobs[1]);
}
