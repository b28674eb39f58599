#include "server/monitoring/metrics.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/numbers.h"

const char *const source_names[SOURCE_COUNT] = {"none", "miss", "memory", "disk"};

static const double bucket_seconds[LATENCY_BUCKETS - 1] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 1, 10};

void metrics_count(metrics *m, int code, reply_source source, int64_t elapsed_ns)
{
    size_t bucket = 0;
    while (bucket < COUNT_OF(bucket_seconds) && (double)elapsed_ns > bucket_seconds[bucket] * 1e9)
        bucket++;
    m->by_code[code]++;
    m->latency_buckets[source][bucket]++;
    m->latency_ns[source] += (uint64_t)elapsed_ns;
}

static void write_heading(buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP terraind_%s %s\n# TYPE terraind_%s %s\n", name, help, name, type);
}

void metrics_write_one(buffer *out, const char *name, const char *help, uint64_t value)
{
    write_heading(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    buffer_printf(out, "terraind_%s %" PRIu64 "\n", name, value);
}

static void write_latencies(buffer *out, metrics *m, reply_source source)
{
    const char *name = "terraind_request_duration_seconds", *cache = source_names[source];
    uint64_t count = 0;

    for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
        buffer_printf(out, "%s_bucket{cache=\"%s\",le=\"", name, cache);
        if (i < COUNT_OF(bucket_seconds))
            buffer_printf(out, "%g", bucket_seconds[i]);
        else
            buffer_text(out, "+Inf");
        buffer_printf(out, "\"} %" PRIu64 "\n", count += m->latency_buckets[source][i]);
    }
    buffer_printf(out, "%s_sum{cache=\"%s\"} %.9f\n%s_count{cache=\"%s\"} %" PRIu64 "\n", name,
                  cache, (double)m->latency_ns[source] / 1e9, name, cache, count);
}

/* A counter that appears only with its first count hides that count from rate(). */
void metrics_write(buffer *out, metrics *m, bool (*is_expected)(int code))
{
    write_heading(out, "requests_total", "counter", "Replies, by status code.");
    for (size_t code = 0; code < COUNT_OF(m->by_code); code++)
        if (m->by_code[code] || is_expected((int)code))
            buffer_printf(out, "terraind_requests_total{code=\"%zu\"} %" PRIu64 "\n", code,
                          (uint64_t)m->by_code[code]);

    write_heading(out, "request_duration_seconds", "histogram",
                  "Time until the reply is ready, by the cache that answered.");
    for (reply_source source = 0; source < SOURCE_COUNT; source++)
        write_latencies(out, m, source);
    metrics_write_one(out, "generated_total", "Cacheable replies that were computed.",
                      m->generated);
}
