/* tests/bench/race.h: times terraind beside its peers, and prints how they compare.
 *
 * Contenders take turns, so that a busy machine hinders all of them alike, and each keeps its best
 * round. Times are CPU time. */
#pragma once
#include <stdbool.h>
#include <time.h>

#include "core/base/numbers.h"

typedef struct {
    double cost;  /* Microseconds, unless the race names another unit. */
    size_t bytes; /* Of what was made, where that matters. */
} score;

/* Has either `run` or `measure`. */
typedef struct {
    const char *name;
    size_t (*run)(void *context);    /* Does the work once on this thread, and returns its bytes. */
    score (*measure)(void *context); /* Plays one round and scores it itself. */
    void *context;
    double target; /* The least that its cost over terraind's should be; 0 for no target. */
} contender;

typedef struct {
    const char *title;
    const char *unit;        /* Optional. */
    int rounds;              /* Optional. */
    contender contenders[8]; /* terraind comes first. */
} race;

void race_print_heading(void);
void race_run(const race *r);

static inline const char *verdict(bool met)
{
    return met ? "met" : "MISSED";
}

double clock_us(clockid_t clock);

/* A benchmark that cannot do its work has no figure to give, so this ends the program. */
#define REQUIRE(condition) ((condition) ? (void)0 : race_abandon(#condition, __FILE__, __LINE__))
_Noreturn void race_abandon(const char *condition, const char *file, int line);
