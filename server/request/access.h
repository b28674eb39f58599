/* server/request/access.h: who a request is from, and what they may do. It never waits. */
#pragma once
#include "server/request/exchange.h"

/* Sets the credential of a request that has its route, and refuses it unless that will do. A write
 * with a world's token counts as one edit against its rate. */
status access_admit(exchange *x);

/* Refuses a credential that is below that level. */
status access_require(exchange *x, access_level needed);

bool access_sees_seed(const exchange *x);

/* Refuses a request whose world's token was deleted, or has expired, since it was admitted. */
status access_confirm(exchange *x);

/* When its token expires, on the monotonic clock, or NO_DEADLINE. */
int64_t access_deadline_ns(const exchange *x);

/* Counts the rest of a batch's edits against the rate, once it is known how many it has. */
status access_count_edits(exchange *x, size_t edits);
