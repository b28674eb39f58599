/* core/library/results.h: from our own statuses and buffers to the public ones. */
#pragma once
#include "core/base/buffer.h"
#include "core/terraind.h"

/* What a public function returns. */
terraind_status report(status st, const problem *p, terraind_error *error);

/* The same for one that gives bytes, which it takes over. `out` may be NULL. */
terraind_status report_bytes(status st, buffer *bytes, const char *media_type, terraind_bytes *out,
                             const problem *p, terraind_error *error);
