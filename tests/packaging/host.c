/* tests/packaging/host.c: a program that treats the library as a game engine might.
 *
 *     host LOCALE RECIPE SEED PATH     prints that product of the world, or the error
 *
 * It sets the locale, makes its arithmetic unusual, and asks from more threads than the world has
 * room for, each with a small stack. It fails if their answers differ, or if a call has changed one
 * of those settings. */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <terraind.h>

#include "../exact/unusual.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { THREADS = 3, STACK_BYTES = 128 << 10 };

typedef struct {
    pthread_t thread;
    terraind_world *world;
    const char *path;
    terraind_status status;
    terraind_error error;
    terraind_bytes bytes;
} call;

static void require(int condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "host: %s\n", complaint);
        exit(2);
    }
}

static void require_own_settings(void)
{
    require(*localeconv()->decimal_point == ',', "the locale has no decimal comma");
    require(fegetround() == FE_UPWARD && flushes_to_zero(), "the arithmetic is not unusual");
}

static void *get(void *context)
{
    call *c = context;
    make_arithmetic_unusual();
    c->status = terraind_get(c->world, c->path, &c->bytes, &c->error);
    require(fegetround() == FE_UPWARD && flushes_to_zero(), "a call has changed the arithmetic");
    return NULL;
}

static void get_together(call calls[THREADS])
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, STACK_BYTES);
    for (call *c = calls; c < calls + THREADS; c++)
        require(pthread_create(&c->thread, &small, get, c) == 0, "there is no thread");
    for (call *c = calls; c < calls + THREADS; c++) {
        pthread_join(c->thread, NULL);
        require(c->status == calls->status && c->bytes.size == calls->bytes.size &&
                    (c->status || memcmp(c->bytes.data, calls->bytes.data, c->bytes.size) == 0),
                "two threads got different answers");
    }
}

int main(int argc, char **argv)
{
    require(argc == 5, "usage: host LOCALE RECIPE SEED PATH");
#ifdef _WIN32
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    setlocale(LC_ALL, argv[1]);
    make_arithmetic_unusual();

    terraind_world *world;
    terraind_error error;
    terraind_options options = {.threads = THREADS - 1};
    terraind_status opened = terraind_open(&world, argv[2], argv[3], &options, &error);
    require_own_settings();
    if (opened != TERRAIND_OK)
        return fputs(error.message, stdout), 1;

    call calls[THREADS];
    for (call *c = calls; c < calls + THREADS; c++)
        *c = (call){.world = world, .path = argv[4]};
    get_together(calls);
    if (calls->status == TERRAIND_OK)
        fwrite(calls->bytes.data, 1, calls->bytes.size, stdout);
    else
        fputs(calls->error.message, stdout);

    for (call *c = calls; c < calls + THREADS; c++)
        terraind_free(&c->bytes);
    terraind_close(world);
    return calls->status != TERRAIND_OK;
}
