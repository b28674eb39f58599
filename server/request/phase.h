/* server/request/phase.h: where a request is, and so which thread owns it.
 *
 *                   AWAITING_BODY_ROOM      AWAITING_LEADER, AWAITING_ROOM, AWAITING_CHANGE
 *                         ^  v                          ^  v
 *     (its head) ->    RECEIVING -> [LOADING] ->      STARTING -> [CONTINUING] -> SENDING
 *                                                                       ^-- a stream --'
 *
 * Only the owner may touch an exchange. Handing it on is the last thing that an owner does, since
 * the next one may answer and free it at once. Any phase can end in SENDING, with a hit or a
 * refusal. A request whose world gets another recipe before its reply begins goes back to LOADING.
 * With PostgreSQL, one for a saved world is REFRESHING first, and again after it has waited long.
 */
#pragma once

typedef enum {
    /* The connection's network thread, which never waits. */
    PHASE_RECEIVING,
    PHASE_SENDING,

    /* A queue of jobs, and then the thread that takes it from there. */
    PHASE_LOADING,    /* A loader reads its world's recipe. */
    PHASE_STARTING,   /* A worker takes a snapshot, looks in the caches, and does the first step. */
    PHASE_CONTINUING, /* A worker does a further step. Others have their turns in between. */

    /* A list, from which whichever thread ends the wait takes it. */
    PHASE_AWAITING_BODY_ROOM, /* The budget's. */
    PHASE_AWAITING_ROOM,      /* The budget's. */
    PHASE_AWAITING_CHANGE,    /* The long polls'. */
    PHASE_REFRESHING,         /* The store's, until it has caught up with other nodes. */
    PHASE_AWAITING_LEADER,    /* That of an equal request, which leads. */
} phase;
