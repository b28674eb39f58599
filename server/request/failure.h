/* server/request/failure.h: the one place where a status becomes an HTTP reply. */
#pragma once
#include "server/request/exchange.h"

/* What problem_text gives, as a new JSON string. */
json_t *failure_json(status st, const problem *p);

/* Whether some status becomes this HTTP code. */
bool is_failure_code(int code);

/* Replaces the reply with a problem document (RFC 9457). */
void reply_failure(exchange *x, status st);
