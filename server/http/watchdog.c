#include "server/http/watchdog.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/http/response.h"

#define SWEEP_US 100000
#define SLOWEST_BYTES_PER_S 32768

/* While others wait for what a client holds, it gets this share of its time, and earns more only by
 * the bytes that it has moved. */
#define CROWDED_TIMEOUT_SHARE 0.1
#define CROWDED_BYTES_PER_S 1e6

/* Some clients close their sending side after the request, which looks the same as leaving. */
#define HALF_CLOSED_GRACE_S 0.5

#define NO_ACCOUNT (-1)

struct watched {
    int socket;
    client client;

    /* Its own network thread writes these without the lock, and `state` last. */
    atomic_int state, account;
    atomic_int_fast64_t since_ns;
    atomic_size_t bytes;

    /* The watchdog's own. */
    int64_t counted_since_ns;
    uint64_t moved_before;
    bool is_closing;
    TAILQ_ENTRY(watched) by_age;
};

struct watchdog {
    app *app;
    int max_connections;
    atomic_bool stopping;
    pthread_t thread;

    /* Guards the list, and so keeps each socket open while it is looked at. */
    pthread_mutex_t lock;
    TAILQ_HEAD(, watched) all;
    int open; /* Of those, the ones that are not closing. */
};

void watched_enter(watched *w, connection_state state, size_t bytes, const claim *holding)
{
    bool holds = holding && (holding->held || holding->shared);
    atomic_store_explicit(&w->since_ns, monotonic_ns(), memory_order_relaxed);
    atomic_store_explicit(&w->bytes, bytes, memory_order_relaxed);
    atomic_store_explicit(&w->account, holds ? (int)holding->account : NO_ACCOUNT,
                          memory_order_relaxed);
    atomic_store_explicit(&w->state, state, memory_order_release);
}

client *watched_client(watched *w)
{
    return &w->client;
}

int watched_socket(const watched *w)
{
    return w->socket;
}

static bool has_hung_up(const watched *w)
{
    struct pollfd probe = {w->socket, POLLRDHUP};
    return poll(&probe, 1, 0) > 0;
}

/* Since the first sweep that saw it in this state. */
static double bytes_moved(watched *w)
{
    struct tcp_info info = {0};
    getsockopt(w->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    uint64_t moved = info.tcpi_bytes_acked + info.tcpi_bytes_received;
    if (w->counted_since_ns != w->since_ns) {
        w->counted_since_ns = w->since_ns;
        w->moved_before = moved;
    }
    return (double)(moved - w->moved_before);
}

static double allowed_s(const watchdog *dog, watched *w, const budget_stats *memory)
{
    double timeout_s = dog->app->settings->client_timeout;
    double moved = w->bytes ? bytes_moved(w) : 0;
    int account = w->account;

    if (dog->open > dog->max_connections / 8 * 7 ||
        (account != NO_ACCOUNT && memory->is_short[account]))
        return timeout_s * CROWDED_TIMEOUT_SHARE + moved / CROWDED_BYTES_PER_S;
    return timeout_s + (double)w->bytes / SLOWEST_BYTES_PER_S;
}

/* A socket that is shut down wakes its network thread, which then cleans up as for any client that
 * has left. */
static void close_slow(watchdog *dog, watched *w, connection_state state)
{
    if (state == CONNECTION_RECEIVING)
        response_send_last(w->socket, 408, "Request Timeout", "the request took too long to send");
    shutdown(w->socket, SHUT_RDWR);
    w->is_closing = true;
    dog->open--;
    dog->app->metrics.slow_clients += state != CONNECTION_IDLE;
}

static void sweep(watchdog *dog, const budget_stats *memory)
{
    for (watched *w = TAILQ_FIRST(&dog->all); w; w = TAILQ_NEXT(w, by_age)) {
        connection_state state = w->state;
        double waited_s = (double)(monotonic_ns() - w->since_ns) / 1e9;
        if (state == CONNECTION_WORKING) {
            if (waited_s > HALF_CLOSED_GRACE_S && has_hung_up(w))
                w->client.has_left = true;
        } else if (!w->is_closing && waited_s > allowed_s(dog, w, memory)) {
            close_slow(dog, w, state);
        }
    }
}

static void *keep_watch(void *argument)
{
    watchdog *dog = argument;
    for (; !dog->stopping; usleep(SWEEP_US)) {
        budget_stats memory = budget_measure(&dog->app->budget);
        pthread_mutex_lock(&dog->lock);
        sweep(dog, &memory);
        pthread_mutex_unlock(&dog->lock);
        app_tick(dog->app);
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
    watched_enter(w, CONNECTION_IDLE, 0, NULL);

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
