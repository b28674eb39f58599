#include "server/http/address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static status resolve(const char *address, struct addrinfo **out, problem *p)
{
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : "";
    if (!port[0] || port[strspn(port, "0123456789")] || strtol(port, NULL, 10) > 65535)
        return refuse(p, STATUS_INVALID,
                      "listen is \"%s\", but must be HOST:PORT, such as 0.0.0.0:8080 or [::1]:8080",
                      address);

    char host[NI_MAXHOST];
    int bracket = address[0] == '[' && colon[-1] == ']';
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracket, address + bracket);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE | AI_NUMERICSERV};
    int error = getaddrinfo(host[0] ? host : NULL, port, &hints, out);
    return error ? refuse(p, STATUS_INVALID, "listen is \"%s\": %s", address, gai_strerror(error))
                 : STATUS_OK;
}

static void describe(int listener, char text[ADDRESS_TEXT_SIZE])
{
    struct sockaddr_storage own = {0};
    socklen_t size = sizeof own;
    char host[64] = "", port[8] = "";
    getsockname(listener, (struct sockaddr *)&own, &size);
    getnameinfo((struct sockaddr *)&own, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, own.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}

status address_listen(const char *address, int *socket_out, char bound[ADDRESS_TEXT_SIZE],
                      problem *p)
{
    struct addrinfo *found = NULL;
    TRY(resolve(address, &found, p));

    status st = STATUS_OK;
    int s = *socket_out = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (s < 0 || setsockopt(s, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(s, found->ai_addr, found->ai_addrlen) != 0 || listen(s, SOMAXCONN) != 0) {
        st = refuse(p, STATUS_FAILED, "cannot listen on %s: %s", address, strerror(errno));
        close(s);
    } else {
        describe(s, bound);
    }
    freeaddrinfo(found);
    return st;
}

/* A server that listens on every address is reached on loopback. */
static void narrow_wildcard(struct sockaddr *to)
{
    struct sockaddr_in *v4 = (struct sockaddr_in *)to;
    struct sockaddr_in6 *v6 = (struct sockaddr_in6 *)to;
    if (to->sa_family == AF_INET && v4->sin_addr.s_addr == htonl(INADDR_ANY))
        v4->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (to->sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&v6->sin6_addr))
        v6->sin6_addr = in6addr_loopback;
}

status address_connect(const char *address, int timeout_s, int *socket_out, problem *p)
{
    struct addrinfo *found = NULL;
    TRY(resolve(address, &found, p));
    narrow_wildcard(found->ai_addr);

    status st = STATUS_OK;
    struct timeval limit = {.tv_sec = timeout_s};
    int s = *socket_out = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (s < 0 || setsockopt(s, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) != 0 ||
        setsockopt(s, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) != 0 ||
        connect(s, found->ai_addr, found->ai_addrlen) != 0) {
        st = refuse(p, STATUS_FAILED, "cannot connect to %s: %s", address,
                    strerror(errno == EINPROGRESS ? ETIMEDOUT : errno));
        close(s);
    }
    freeaddrinfo(found);
    return st;
}
