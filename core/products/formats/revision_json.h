/* core/products/formats/revision_json.h: a staged revision, as its reply and as the feed tell
 * it. */
#pragma once
#include "core/history/revision.h"

/* Appends the members of its reply, with no braces, and its entries of the feed, with no brackets.
 * There is always at least one entry. `reply` may be NULL. */
status revision_json_write(const staged_revision *r, buffer *reply, buffer *entries);
