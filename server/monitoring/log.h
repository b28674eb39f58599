/* server/monitoring/log.h: one line on standard error for each event. Thread-safe. */
#pragma once
#include <stdint.h>

#include "core/base/status.h"

/* Control characters and stray bytes are escaped, so users' text cannot forge a line or steer a
 * terminal. */
__attribute__((format(printf, 1, 2))) void log_info(const char *format, ...);
__attribute__((format(printf, 1, 2))) void log_warning(const char *format, ...);

/* For commands: the same, with the program's name in place of a time. */
__attribute__((format(printf, 1, 2))) void log_failure(const char *format, ...);

/* From here until the process ends, logging never waits for whoever reads the log: lines are
 * queued for a thread of their own. Those that do not fit are dropped, and a later line says how
 * many. Call it once, before other threads start, with the signals blocked that they block. */
status log_start_writer(problem *p);

/* Gives the queued lines a second at most to leave. Call it last, before the process exits. */
void log_flush(void);

/* Lines that did not fit in the queue, or that standard error refused. */
uint64_t log_dropped_lines(void);
