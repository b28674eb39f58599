/* core/base/host_state.h: the settings of a caller's thread that would change what is generated.
 *
 * Game engines flush tiny numbers to zero, round in other ways, trap on NaN, and call setlocale.
 * The library puts all of that aside for the length of a call. */
#pragma once
#include <stdint.h>

typedef struct {
    uint64_t float_control;
    int rounding;
    void *locale;
} host_state;

/* Saves the thread's settings, and gives it those that a C program starts with. */
void host_state_save(host_state *saved);

void host_state_restore(const host_state *saved);

/* Does both, for the rest of the calling function. Each public function that computes, parses or
 * prints starts with it. */
#define SET_HOST_STATE_ASIDE()                                     \
    __attribute__((cleanup(host_state_restore))) host_state host_; \
    host_state_save(&host_)
