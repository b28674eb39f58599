/* server/commands/health.c: probes the running server, so that an image needs no HTTP client. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/commands/command.h"
#include "server/http/address.h"

typedef struct {
    int timeout;
} health_options;

static const field health_fields[] = {
    {FIELD(health_options, timeout, INTEGER), .fallback = 3, .min = 1, .max = 3600,
     .help = "Seconds to wait for the connection, and for the reply"},
};
static const schema health_schema = {SCHEMA(health_options, health_fields)};

static status ask(int server, const char *address, problem *p)
{
    static const char request[] = "GET /healthz HTTP/1.0\r\n\r\n";
    char reply[sizeof "HTTP/1.1 200"] = "", code[sizeof "200"];

    if (send(server, request, sizeof request - 1, MSG_NOSIGNAL) < 0 ||
        recv(server, reply, sizeof reply - 1, MSG_WAITALL) < 0)
        return refuse(p, STATUS_FAILED, "%s does not answer: %s", address,
                      strerror(errno == EAGAIN ? ETIMEDOUT : errno));
    if (sscanf(reply, "HTTP/1.%*1[01] %3[0-9]", code) != 1)
        return refuse(p, STATUS_FAILED, "%s does not answer in HTTP", address);
    if (strcmp(code, "200") != 0)
        return refuse(p, STATUS_FAILED, "%s answers /healthz with %s", address, code);
    return STATUS_OK;
}

static status health(const invocation *inv, const void *options, problem *p)
{
    const health_options *own = options;
    int server;
    TRY(address_connect(inv->settings.listen, own->timeout, &server, p));
    status st = ask(server, inv->settings.listen, p);
    close(server);
    if (st == STATUS_OK)
        puts("ok");
    return st;
}

const command health_command = {"health", "", "Succeed if the server at --listen is well",
                                .options = &health_schema, .run = health};
