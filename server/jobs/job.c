#include "server/jobs/job.h"

bool job_is_overdue(const job *j, int64_t now_ns)
{
    return j->deadline_ns <= now_ns || (j->client && j->client->has_left);
}

size_t jobs_move_overdue(job_list *from, job_list *to, int64_t now_ns)
{
    size_t count = 0;
    for (job *j = TAILQ_FIRST(from), *next; j; j = next) {
        next = TAILQ_NEXT(j, link);
        if (!job_is_overdue(j, now_ns))
            continue;
        TAILQ_REMOVE(from, j, link);
        TAILQ_INSERT_TAIL(to, j, link);
        count++;
    }
    return count;
}

void jobs_give_back(job_list *list, status st)
{
    for (job *j; (j = TAILQ_FIRST(list));) {
        TAILQ_REMOVE(list, j, link);
        j->done(j, st);
    }
}
