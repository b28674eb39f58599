/* server/log.h: one line on standard error for each event. Thread-safe. */
#pragma once

/* Control characters and stray bytes are escaped, so users' text cannot forge a line or steer a
 * terminal. */
__attribute__((format(printf, 1, 2))) void log_info(const char *format, ...);
__attribute__((format(printf, 1, 2))) void log_warning(const char *format, ...);

/* For commands: the same, with the program's name in place of a time. */
__attribute__((format(printf, 1, 2))) void log_failure(const char *format, ...);
