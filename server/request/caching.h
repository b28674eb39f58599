/* server/request/caching.h: what clients and proxies may keep, and for how long.
 *
 * A name such as hills:42 can come to mean another world, so a reply revalidates unless its URL
 * names the very version that it is of. */
#pragma once
#include "server/request/exchange.h"

/* Takes `v` and `_` out of a GET's query, since they never change a reply. */
void caching_take_parameters(exchange *x);

/* Sets the reply's Cache-Control, unless the route's plan has. */
void caching_choose_policy(exchange *x);

/* Whether If-None-Match holds the reply's key. */
bool caching_client_has_it(const exchange *x);
