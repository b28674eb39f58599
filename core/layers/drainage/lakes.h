/* core/layers/drainage/lakes.h: lakes as discs, in which ground below their level is under
 * water. */
#pragma once
#include "core/layers/drainage/tracing.h"

/* Appends the discs for the node at s, if it is in a lake or at the head of a long one. */
void lakes_add(const tracing *t, spot s);
