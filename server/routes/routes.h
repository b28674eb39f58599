/* server/routes/routes.h: the table of all routes. */
#pragma once
#include "server/request/route.h"

/* The server's own routes, and one for each endpoint of core/products/. It ends with a zeroed one.
 * NULL when memory runs out. */
const route *routes_create(pool *memory);
