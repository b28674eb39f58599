/* server/http/http.h: the HTTP server. Only this folder knows libmicrohttpd. */
#pragma once
#include "server/app.h"
#include "server/http/address.h"

typedef struct http_server http_server;

status http_start(http_server **out, app *a, char bound[ADDRESS_TEXT_SIZE], problem *p);

/* Stops accepting, gives the requests in flight a few seconds to finish, and frees the server. */
void http_stop(http_server *server);
