/* server/store/feed.h: reading back the entries of `changes` that a batch was stored with. */
#pragma once
#include "core/edits/edits.h"

/* Is given what one stroke reached, in metres. */
typedef status change_visitor(void *context, edit_target target, const double min[3],
                              const double max[3]);

status feed_visit_entries(const char *text, change_visitor *visit, void *context);
