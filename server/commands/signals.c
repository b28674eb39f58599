#include "server/commands/signals.h"

#include "core/base/numbers.h"

static atomic_bool is_asked_to_stop;

static void note_signal(int number)
{
    (void)number;
    is_asked_to_stop = true;
}

const atomic_bool *catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], note_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    return &is_asked_to_stop;
}
