/* server/http/address.h: sockets for an address such as 127.0.0.1:8080 or [::]:80. */
#pragma once
#include "core/base/status.h"

#define ADDRESS_TEXT_SIZE 80

/* `bound` gets the address in numbers, with the port that was picked for port 0. */
status address_listen(const char *address, int *socket_out, char bound[ADDRESS_TEXT_SIZE],
                      problem *p);
