/* server/request/route.h: finds a request's route. To add one, write the `struct route` of
 * exchange.h and add its row to routes/routes.c. What a world computes is an endpoint of
 * core/products/ instead. */
#pragma once
#include "server/request/exchange.h"

/* Sets x->route from the request's method and target. */
status route_find(exchange *x);

/* A plan for a route that takes no parameter and gives JSON. */
status plan_json(exchange *x);
