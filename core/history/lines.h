/* core/history/lines.h: stages an undo, or a line of an export, with no limit on its memory. */
#pragma once
#include "core/history/revision.h"

/* The line of a change of recipe. */
#define RECIPE_CHANGED "{\"recipe_changed\":true}"

/* For a journal that has no untracked batches. */
status revision_undo(staged_revision *r, const json_t *body);

/* Stages a line of an export. Batches before `recipe_revision` were made for another recipe, and
 * so may be skipped. */
status revision_import(staged_revision *r, const json_t *line, int64_t recipe_revision);
