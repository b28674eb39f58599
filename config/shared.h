/* config/shared.h: one copy, for the whole process, of each large thing that recipes are made of.
 *
 * Thread-safe. An item is named by a digest of its content, and lives while anyone holds it. The
 * first thread to ask makes it, with no lock held, and only those who ask for the same item wait.
 */
#pragma once
#include "core/recipe/shared_item.h"

/* Those who waited for a maker that failed get its failure. */
shared_getter shared_get;
