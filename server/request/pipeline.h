/* server/request/pipeline.h: the way from a request to its reply, through the phases of phase.h. */
#pragma once
#include "server/request/exchange.h"

/* These return the phase in which they leave the exchange. From PHASE_RECEIVING, go on with the
 * body. From PHASE_SENDING, the reply is ready. From any other, call pipeline_defer. */

/* Takes an exchange that is zeroed but for its app, its client and the head of its request. */
phase pipeline_admit(exchange *x);

/* Adds to the body, unless it must first wait for room: then give it the same bytes again. */
phase pipeline_receive(exchange *x, const char *bytes, size_t size);

/* Takes a request that has all of its body. */
phase pipeline_start(exchange *x);

/* Takes a stream whose part has been sent, and that has more. */
phase pipeline_continue(exchange *x);

/* Hands it over to other threads. `wake` gives it back in PHASE_RECEIVING or PHASE_SENDING, from
 * any thread, perhaps before this returns. */
void pipeline_defer(exchange *x, void (*wake)(exchange *x));

/* Makes the reply a refusal, in place of deferring it. */
void pipeline_refuse(exchange *x, status st);

/* The most that an admitted request's body may hold. */
size_t pipeline_body_limit(const exchange *x);

/* All of it on the calling thread, with a status in place of a problem document. */
status pipeline_run(exchange *x, work *w);

/* The same for a request that has started, or for the next part of its stream. */
status pipeline_run_more(exchange *x, work *w);
