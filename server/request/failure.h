/* server/request/failure.h: the one place where a status becomes an HTTP reply. */
#pragma once
#include "server/request/exchange.h"

/* Whether some status becomes this HTTP code. */
bool is_failure_code(int code);

/* Replaces the reply with a problem document (RFC 9457). */
void reply_failure(exchange *x, status st);
