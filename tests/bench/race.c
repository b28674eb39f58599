#include "tests/bench/race.h"

#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_ROUNDS 25
#define ROUND_US 10000 /* Long enough that reading the clock is lost in it. */

double clock_us(clockid_t clock)
{
    struct timespec now;
    REQUIRE(clock_gettime(clock, &now) == 0);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void race_abandon(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

static score play_round(const contender *c)
{
    if (c->measure)
        return c->measure(c->context);

    size_t runs = 0, bytes = 0;
    double start_us = clock_us(CLOCK_THREAD_CPUTIME_ID), spent_us;
    do {
        bytes += c->run(c->context);
        runs++;
    } while ((spent_us = clock_us(CLOCK_THREAD_CPUTIME_ID) - start_us) < ROUND_US);
    return (score){spent_us / (double)runs, bytes / runs};
}

void race_print_heading(void)
{
    printf("%-40s %9s %14s %9s   %s\n", "", "best", "size", "ratio", "target");
}

static void print_line(const contender *c, const char *unit, score own, const score *terraind)
{
    char size[16] = "";
    if (own.bytes)
        snprintf(size, sizeof size, "%.1f kB", (double)own.bytes / 1e3);
    printf("  %-38s %9.1f %s %11s", c->name, own.cost, unit, size);

    if (terraind) {
        double ratio = own.cost / terraind->cost;
        printf(" %8.2fx", ratio);
        if (c->target > 0)
            printf("   %.2gx, %s", c->target, verdict(ratio >= c->target));
    }
    putchar('\n');
}

void race_run(const race *r)
{
    score best[COUNT_OF(r->contenders)] = {0};
    size_t count = 0;
    while (count < COUNT_OF(best) && r->contenders[count].name)
        count++;

    for (int round = 0; round < (r->rounds ? r->rounds : DEFAULT_ROUNDS); round++)
        for (size_t i = 0; i < count; i++) {
            score s = play_round(&r->contenders[i]);
            if (round == 0 || s.cost < best[i].cost)
                best[i] = s;
        }

    printf("\n%s\n", r->title);
    for (size_t i = 0; i < count; i++)
        print_line(&r->contenders[i], r->unit ? r->unit : "us", best[i], i ? best : NULL);
    fflush(stdout);
}
