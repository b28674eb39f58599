/* server/monitoring/metrics.h: counters that any thread may add to. */
#pragma once
#include <stdatomic.h>
#include <stdint.h>

#include "core/base/buffer.h"

typedef enum { SOURCE_NONE, SOURCE_MISS, SOURCE_MEMORY, SOURCE_DISK, SOURCE_COUNT } reply_source;

extern const char *const source_names[SOURCE_COUNT];

#define LATENCY_BUCKETS 12

typedef struct {
    atomic_uint_fast64_t by_code[600];
    atomic_uint_fast64_t latency_buckets[SOURCE_COUNT][LATENCY_BUCKETS];
    atomic_uint_fast64_t latency_ns[SOURCE_COUNT];
    atomic_uint_fast64_t generated, connections, slow_clients;
} metrics;

void metrics_count(metrics *m, int code, reply_source source, int64_t elapsed_ns);

/* These two append Prometheus's text format. */
void metrics_write(buffer *out, metrics *m, bool (*is_expected)(int code));
void metrics_write_one(buffer *out, const char *name, const char *help, uint64_t value);
