/* core/version.h: what this build is. */
#pragma once

#include "core/terraind.h"

/* A hash of the sources, made by the build. It is in every cache key, so that no build serves
 * another's bytes. */
extern const char source_hash[];
