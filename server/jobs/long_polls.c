#include "server/jobs/long_polls.h"

void long_polls_init(long_polls *polls)
{
    *polls = (long_polls){.lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&polls->all);
}

void long_polls_release(long_polls *polls)
{
    pthread_mutex_destroy(&polls->lock);
}

bool long_polls_add(long_polls *polls, long_poll *poll)
{
    pthread_mutex_lock(&polls->lock);
    bool accepted = polls->count < polls->max_count || poll->job->has_priority;
    if (accepted) {
        TAILQ_INSERT_TAIL(&polls->all, poll, link);
        polls->count++;
    }
    pthread_mutex_unlock(&polls->lock);
    return accepted;
}

/* Gives back the jobs of one world or, without one, those that are overdue. */
static void end_polls(long_polls *polls, const int64_t *history, int64_t now_ns)
{
    job_list ended = TAILQ_HEAD_INITIALIZER(ended);
    pthread_mutex_lock(&polls->lock);
    for (long_poll *poll = TAILQ_FIRST(&polls->all), *next; poll; poll = next) {
        next = TAILQ_NEXT(poll, link);
        if (history ? poll->history != *history : !job_is_overdue(poll->job, now_ns))
            continue;
        TAILQ_REMOVE(&polls->all, poll, link);
        TAILQ_INSERT_TAIL(&ended, poll->job, link);
        polls->count--;
    }
    pthread_mutex_unlock(&polls->lock);
    jobs_give_back(&ended, STATUS_OK);
}

void long_polls_wake(long_polls *polls, int64_t history)
{
    end_polls(polls, &history, 0);
}

void long_polls_sweep(long_polls *polls, int64_t now_ns)
{
    end_polls(polls, NULL, now_ns);
}

size_t long_polls_count(long_polls *polls)
{
    pthread_mutex_lock(&polls->lock);
    size_t count = polls->count;
    pthread_mutex_unlock(&polls->lock);
    return count;
}
