/* server/http/address.h: sockets for an address such as 127.0.0.1:8080 or [::]:80. */
#pragma once
#include "core/base/status.h"

#define ADDRESS_TEXT_SIZE 80

/* `bound` gets the address in numbers, with the port that was picked for port 0. */
status address_listen(const char *address, int *socket_out, char bound[ADDRESS_TEXT_SIZE],
                      problem *p);

/* Connects to whatever listens on `address`. That, and each later send or receive, gives up after
 * timeout_s. */
status address_connect(const char *address, int timeout_s, int *socket_out, problem *p);
