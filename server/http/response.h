/* server/http/response.h: a reply as libmicrohttpd wants it. */
#pragma once
#include <microhttpd.h>

#include "server/request/exchange.h"

/* Borrows the reply's body, so the exchange must outlive the sending. A stream's bytes are asked of
 * `read_stream`, which is given the exchange. */
enum MHD_Result response_send(struct MHD_Connection *connection, exchange *x,
                              MHD_ContentReaderCallback read_stream);

/* Writes a problem document straight to a socket that is about to be closed, for where the library
 * cannot. The texts must need no escaping. */
void response_send_last(int socket, int code, const char *title, const char *detail);
