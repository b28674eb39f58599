/* server/request/steps.h: what is done to a request. pipeline.c decides when, and on which thread.
 *
 * A step that succeeds has set the next phase. */
#pragma once
#include "server/request/exchange.h"

/* The first finds the route, and the second checks the token and the body's size. */
status step_route(exchange *x);
status step_admit(exchange *x);

/* Opens the world, lets the route plan, and looks in memory. Only for the recipe may it wait. */
status step_plan(exchange *x, bool may_wait);

/* The work of PHASE_STARTING and PHASE_CONTINUING. */
status step_produce(exchange *x, work *w);

/* Whether equal requests may share the reply, and under which key. */
bool step_is_shareable(const exchange *x);
digest step_sharing_key(const exchange *x);

size_t step_body_limit(const exchange *x);
status step_refuse_large_body(exchange *x);
