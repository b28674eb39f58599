/* config/random.h: random bits from the kernel, for secrets and ids. */
#pragma once
#include <stdint.h>

int64_t random_id(void);
