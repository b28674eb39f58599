/* tests/unit/edited.h: edited worlds, as one draft over another. Edits are given like recipes. */
#pragma once
#include "core/brushes/brush.h"
#include "tests/unit/support.h"

/* The world after a batch of that many copies of the edits, which are separated by commas. */
__attribute__((format(printf, 3, 4))) const world *edited(const world *wd, int copies,
                                                          const char *edits, ...);

/* Of the last batch of a world that `edited` gave. */
const batch_result *result_of(const world *wd);

/* Fails the test unless the edit is refused with a message that holds these words. */
void assert_edit_refused(const world *wd, const char *edit, const char *words);
