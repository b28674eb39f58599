/* tests/bench/servers.h: terraind and nginx on loopback, each in a folder of its own. */
#pragma once
#include <sys/types.h>

#include "core/base/buffer.h"
#include "tests/bench/race.h"

typedef struct {
    pid_t pid;
    int port;
    char folder[32]; /* Temporary, and its working folder. */
} server;

/* A folder and a free port, with no process yet. */
server server_prepare(void);

/* Runs the binary that TERRAIND names. `flag` may be NULL. */
server server_start_terraind(const char *flag, const char *value);

/* The same with no flag: in a folder that is prepared, or in one under another, such as /dev/shm.
 */
server server_start_terraind_in(server prepared);
server server_start_terraind_under(const char *parent);

/* One process, which serves its folder. */
server server_start_nginx(void);

void server_stop(server *s);

/* Starts a program in the server's folder, with its output in the file `log` there. */
pid_t server_spawn(const server *s, const char *log, const char *const *arguments);

/* The same, and waits for it to succeed. */
void server_run(const server *s, const char *log, const char *const *arguments);

/* These return the body of a reply, which must be a success. The second sends terraind's token. */
buffer server_get(const server *s, const char *path);
buffer server_write(const server *s, const char *method, const char *path, const char *body);

void server_save(const server *s, const char *name, const buffer *content);
buffer server_load(const server *s, const char *name);

/* The number that follows `label` in a file of the server's folder. */
uint64_t server_logged(const server *s, const char *log, const char *label);

double server_resident_mb(const server *s);

/* One sample of terraind's /metrics, and the number of replies with that X-Cache. */
uint64_t server_metric(const server *s, const char *name);
uint64_t server_answered(const server *s, const char *source);
