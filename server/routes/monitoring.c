/* server/routes/monitoring.c: health and metrics, which answer however busy the workers are. */
#include "server/monitoring/log.h"
#include "server/request/failure.h"
#include "server/request/route.h"

static status plan_health(exchange *x)
{
    buffer text = {0};
    TRY(plan_json(x));
    TRY(store_check_files(x->app->store, &x->problem));
    buffer_text(&text, "{\"status\":\"ok\"}\n");
    return reply_body(x, &text, BODY_PLAIN);
}

/* A node whose database is away is well, as a restart would not help, but it is not ready. */
static status plan_readiness(exchange *x)
{
    if (x->app->is_stopping)
        return refuse(&x->problem, STATUS_BUSY, "the server is stopping");
    TRY(store_check_ready(x->app->store, &x->problem));
    return plan_health(x);
}

static void write_gauges(buffer *out, app *a)
{
    memory_cache_stats memory = memory_cache_measure(a->memory);
    disk_cache_stats disk = a->disk ? disk_cache_measure(a->disk) : (disk_cache_stats){0};
    budget_stats in_flight = budget_measure(&a->budget);
    size_t queued = in_flight.waiting;
    for (int kind = 0; kind < THREAD_KINDS; kind++)
        queued += a->threads[kind] ? workers_queued(a->threads[kind]) : 0;

    const struct {
        const char *name, *help;
        uint64_t value;
    } rows[] = {
        {"queued_jobs", "Jobs that wait for a thread or for memory.", queued},
        {"waiting_requests", "Requests that wait for a change.", long_polls_count(&a->polls)},
        {"connections", "Connections that are open.", a->metrics.connections},
        {"slow_clients_total", "Connections that were closed for being too slow.",
         a->metrics.slow_clients},
        {"in_flight_bytes", "Bodies and replies on their way.", in_flight.bytes},
        {"dropped_log_lines_total", "Lines that the log had no room for.", log_dropped_lines()},
        {"saved_worlds", "Worlds that are saved.", store_count(a->store)},
        {"memory_cache_entries", "Replies in the memory cache.", memory.entries},
        {"memory_cache_bytes", "The size of the memory cache.", memory.bytes},
        {"memory_cache_evictions_total", "Replies that left it for room.", memory.evictions},
        {"disk_cache_entries", "Replies in cache.db.", disk.entries},
        {"disk_cache_bytes", "The size of cache.db.", disk.bytes},
        {"disk_cache_evictions_total", "Replies that left it for room.", disk.evictions},
        {"disk_cache_dropped_writes_total", "Replies that it did not take.", disk.dropped_writes},
        {"disk_cache_faults_total", "Errors in reading or writing it.", disk.faults},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        metrics_write_one(out, rows[i].name, rows[i].help, rows[i].value);
}

static bool is_expected(int code)
{
    return code == 200 || code == 201 || code == 204 || code == 304 || is_failure_code(code);
}

static status plan_metrics(exchange *x)
{
    TRY(exchange_query(x, NULL, x->plan));
    reply_type(x, x->route->signature.media_type, false);

    buffer text = {0};
    metrics_write(&text, &x->app->metrics, is_expected);
    write_gauges(&text, x->app);
    status st = reply_body(x, &text, BODY_PLAIN);
    buffer_release(&text);
    return st;
}

const route health_route = {{"GET", "/healthz", "Whether the server is up"}, .plan = plan_health};
const route readiness_route = {{"GET", "/readyz", "Whether it can serve saved worlds too"},
                               .plan = plan_readiness};
const route metrics_route = {{"GET", "/metrics", "Prometheus metrics",
                              .media_type = "text/plain; version=0.0.4; charset=utf-8"},
                             .plan = plan_metrics};
