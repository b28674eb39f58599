/* Standard error may be a pipe that nobody reads, and O_NONBLOCK is no way out: the flag would
 * reach every process that shares the pipe. So a server lets one thread, the writer, do the
 * waiting.
 *
 * There are two batches of lines. Other threads fill one while the writer empties the other, and
 * the lock is never held during a write. */
#include "server/monitoring/log.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "config/clock.h"
#include "config/token.h"

#define MESSAGE_SIZE 1000
#define LINE_SIZE (4 * MESSAGE_SIZE + 64) /* An escaped byte takes four. */
#define BATCH_BYTES ((size_t)512 << 10)
#define FLUSH_NS SECOND_NS

_Static_assert(LINE_SIZE <= PIPE_BUF, "a line must fit in one atomic write");

typedef struct {
    size_t size;
    uint64_t overflow; /* Lines that came after it was full. */
    char text[BATCH_BYTES];
} batch;

static batch batches[2];
static bool has_writer;
static _Atomic uint64_t dropped_lines;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_lines = PTHREAD_COND_INITIALIZER, drained = PTHREAD_COND_INITIALIZER;
static batch *filling = batches;
static bool is_drained = true;

/* The bytes of the character at c, or 0 if it is a control character or is not UTF-8. */
static size_t printable_size(const unsigned char *c)
{
    static const unsigned least_of_size[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (*c < 0xc0 || *c > 0xf4)
        return *c >= ' ' && *c < 0x7f;

    size_t size = *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    unsigned code = *c & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3fu);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least_of_size[size] && code <= 0x10ffff && !is_surrogate ? size : 0;
}

/* Returns the line's size. */
static size_t format_line(char line[LINE_SIZE], const char *level, const char *message)
{
    char *end = line;
    if (level) {
        struct tm utc;
        end += strftime(end, 32, "%FT%TZ ", gmtime_r(&(time_t){time(NULL)}, &utc));
    }
    end += snprintf(end, 16, "%s ", level ? level : "terraind:");
    for (const unsigned char *c = (const unsigned char *)message; *c;) {
        size_t size = printable_size(c);
        end = size ? mempcpy(end, c, size) : end + snprintf(end, 5, "\\x%02x", *c);
        c += size ? size : 1;
    }
    *end++ = '\n';
    return (size_t)(end - line);
}

/* Writes whole lines, no more at a time than a pipe takes in one piece, so that they never mix with
 * another process's. Returns how many could not be written. */
static uint64_t write_lines(const char *text, size_t size)
{
    const char *end = text + size;
    while (text < end) {
        const char *last = end - text > PIPE_BUF ? memrchr(text, '\n', PIPE_BUF) : end - 1;
        ssize_t written = write(STDERR_FILENO, text, (size_t)(last + 1 - text));
        if (written > 0)
            text += written;
        else if (written < 0 && errno == EAGAIN) /* Another process has set O_NONBLOCK. */
            poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, -1);
        else if (written == 0 || errno != EINTR)
            break;
    }
    uint64_t unwritten = 0;
    for (; text < end; text++)
        unwritten += *text == '\n';
    return unwritten;
}

static bool report_dropped(uint64_t count)
{
    char message[MESSAGE_SIZE], line[LINE_SIZE];
    snprintf(message, sizeof message, "dropped %llu lines that standard error did not take",
             (unsigned long long)count);
    return write_lines(line, format_line(line, "warning", message)) == 0;
}

/* Waits for lines, and leaves the other batch to be filled. */
static const batch *take_batch(void)
{
    pthread_mutex_lock(&lock);
    while (filling->size == 0) {
        is_drained = true;
        pthread_cond_signal(&drained);
        pthread_cond_wait(&has_lines, &lock);
    }
    const batch *taken = filling;
    filling = taken == batches ? batches + 1 : batches;
    filling->size = filling->overflow = 0;
    pthread_mutex_unlock(&lock);
    return taken;
}

static void *run_writer(void *unused)
{
    for (uint64_t unreported = 0;;) {
        const batch *b = take_batch();
        uint64_t refused = write_lines(b->text, b->size);
        dropped_lines += refused;
        unreported += refused + b->overflow;
        if (unreported && report_dropped(unreported))
            unreported = 0;
    }
    return unused;
}

static void queue_line(const char *line, size_t size)
{
    pthread_mutex_lock(&lock);
    /* After one line is dropped, shorter ones are too, so the report stands where the gap is. */
    if (filling->overflow || size > BATCH_BYTES - filling->size) {
        filling->overflow++;
        dropped_lines++;
    } else {
        memcpy(filling->text + filling->size, line, size);
        filling->size += size;
        is_drained = false;
        pthread_cond_signal(&has_lines);
    }
    pthread_mutex_unlock(&lock);
}

status log_start_writer(problem *p)
{
    pthread_t writer;
    int error = pthread_create(&writer, NULL, run_writer, NULL);
    if (error)
        return refuse(p, STATUS_FAILED, "the log's thread could not start: %s", strerror(error));
    pthread_detach(writer); /* It may be stuck in a write, so nobody can wait for it to end. */
    has_writer = true;
    return STATUS_OK;
}

void log_flush(void)
{
    struct timespec deadline = timespec_of(monotonic_ns() + FLUSH_NS);
    pthread_mutex_lock(&lock);
    for (int error = 0; !is_drained && !error;)
        error = pthread_cond_clockwait(&drained, &lock, CLOCK_MONOTONIC, &deadline);
    pthread_mutex_unlock(&lock);
}

uint64_t log_dropped_lines(void)
{
    return dropped_lines;
}

__attribute__((format(printf, 2, 0))) static void log_line(const char *level, const char *format,
                                                           va_list arguments)
{
    char message[MESSAGE_SIZE], line[LINE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    secrets_redact(message); /* They get into URLs and flags by mistake. */
    size_t size = format_line(line, level, message);
    if (has_writer)
        queue_line(line, size);
    else
        write_lines(line, size);
}

#define DEFINE_LOG(name, level)             \
    void name(const char *format, ...)      \
    {                                       \
        va_list arguments;                  \
        va_start(arguments, format);        \
        log_line(level, format, arguments); \
        va_end(arguments);                  \
    }

DEFINE_LOG(log_info, "info")
DEFINE_LOG(log_warning, "warning")
DEFINE_LOG(log_failure, NULL)
