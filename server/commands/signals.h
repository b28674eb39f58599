/* server/commands/signals.h: the signals that ask a command to stop. */
#pragma once
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

/* From now on they, and SIGHUP, only set the flag that it returns. A signal that is ignored, as
 * SIGHUP is under nohup, stays so. */
const atomic_bool *catch_stop_signals(void);

/* Call it before any thread starts, so that only a wait for the returned set sees them. */
static inline sigset_t block_stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}
