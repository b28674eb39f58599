#include "server/http/watchdog.h"

#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

#define SWEEP_US 100000
#define SLOWEST_BYTES_PER_S 32768

/* When connections or memory run short, a client gets only this share of its time. */
#define CROWDED_PATIENCE 0.1

#define TIMEOUT_BODY                                                          \
    "{\"type\":\"about:blank\",\"title\":\"Request Timeout\",\"status\":408," \
    "\"detail\":\"the request took too long to send\"}\n"

static const char timeout_reply[] = "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n"
                                    "Content-Type: application/problem+json\r\n"
                                    "Access-Control-Allow-Origin: *\r\n\r\n" TIMEOUT_BODY;

/* Its own network thread writes the atomics without the lock, and `phase` last. */
struct watched {
    int socket;
    atomic_int phase;
    atomic_int_fast64_t since_ns;
    atomic_size_t bytes;
    bool is_closing;
    TAILQ_ENTRY(watched) by_age;
};

struct watchdog {
    app *app;
    int max_connections;
    atomic_bool stopping;
    pthread_t thread;
    pthread_mutex_t
        lock; /* Guards the list, and so keeps each socket open while it is looked at. */
    TAILQ_HEAD(, watched) all;
    int open; /* Of those, the ones that are not closing. */
};

void watched_enter(watched *w, connection_phase phase, size_t bytes)
{
    if (!w)
        return;
    atomic_store_explicit(&w->since_ns, monotonic_ns(), memory_order_relaxed);
    atomic_store_explicit(&w->bytes, bytes, memory_order_relaxed);
    atomic_store_explicit(&w->phase, phase, memory_order_release);
}

static bool is_overdue(const watchdog *dog, watched *w, connection_phase phase,
                       bool memory_is_tight)
{
    double patience_s = dog->app->settings->client_timeout;
    double waited_s = (double)(monotonic_ns() - w->since_ns) / 1e9;
    bool crowded = dog->open > dog->max_connections / 8 * 7 || (memory_is_tight && w->bytes > 0);

    if (phase == PHASE_WORKING)
        return false;
    return waited_s > (crowded ? patience_s * CROWDED_PATIENCE
                               : patience_s + (double)w->bytes / SLOWEST_BYTES_PER_S);
}

/* A socket that is shut down wakes its network thread, which then cleans up as for any client that
 * has left. */
static void sweep(watchdog *dog)
{
    bool memory_is_tight = in_flight_is_tight(&dog->app->in_flight);
    for (watched *w = TAILQ_FIRST(&dog->all); w; w = TAILQ_NEXT(w, by_age)) {
        connection_phase phase = w->phase;
        if (w->is_closing || !is_overdue(dog, w, phase, memory_is_tight))
            continue;
        if (phase == PHASE_RECEIVING)
            send(w->socket, timeout_reply, sizeof timeout_reply - 1, MSG_DONTWAIT | MSG_NOSIGNAL);
        shutdown(w->socket, SHUT_RDWR);
        w->is_closing = true;
        dog->open--;
        dog->app->metrics.slow_clients += phase != PHASE_IDLE;
    }
}

static void *keep_watch(void *argument)
{
    watchdog *dog = argument;
    for (; !dog->stopping; usleep(SWEEP_US)) {
        pthread_mutex_lock(&dog->lock);
        sweep(dog);
        pthread_mutex_unlock(&dog->lock);
    }
    return NULL;
}

watchdog *watchdog_create(app *a, int max_connections)
{
    watchdog *dog = calloc(1, sizeof *dog);
    if (!dog)
        return NULL;
    dog->app = a;
    dog->max_connections = max_connections;
    pthread_mutex_init(&dog->lock, NULL);
    TAILQ_INIT(&dog->all);
    if (pthread_create(&dog->thread, NULL, keep_watch, dog) == 0)
        return dog;
    free(dog);
    return NULL;
}

void watchdog_destroy(watchdog *dog)
{
    if (!dog)
        return;
    dog->stopping = true;
    pthread_join(dog->thread, NULL);
    pthread_mutex_destroy(&dog->lock);
    free(dog);
}

watched *watchdog_add(watchdog *dog, int socket)
{
    watched *w = calloc(1, sizeof *w);
    if (!w)
        return NULL;
    w->socket = socket;
    watched_enter(w, PHASE_IDLE, 0);

    pthread_mutex_lock(&dog->lock);
    TAILQ_INSERT_TAIL(&dog->all, w, by_age);
    dog->open++;
    pthread_mutex_unlock(&dog->lock);
    dog->app->metrics.connections++;
    return w;
}

void watchdog_remove(watchdog *dog, watched *w)
{
    if (!w)
        return;
    pthread_mutex_lock(&dog->lock);
    TAILQ_REMOVE(&dog->all, w, by_age);
    dog->open -= !w->is_closing;
    pthread_mutex_unlock(&dog->lock);
    dog->app->metrics.connections--;
    free(w);
}
