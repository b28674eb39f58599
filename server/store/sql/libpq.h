/* server/store/sql/libpq.h: libpq, loaded when it is first needed.
 *
 * It brings some twenty libraries with it, which a server on SQLite should not pay for. */
#pragma once
#include <postgresql/libpq-fe.h>

#include "core/base/status.h"

/* clang-format off */
#define EACH_LIBPQ_FUNCTION(row)                                                                  \
    row(clear) row(connectdbParams) row(conninfoFree) row(conninfoParse) row(consumeInput)        \
    row(enterPipelineMode) row(errorMessage) row(exitPipelineMode) row(finish) row(flush)         \
    row(getResult) row(getisnull) row(getlength) row(getvalue) row(isBusy) row(ntuples)           \
    row(parameterStatus) row(pingParams) row(pipelineSync) row(resultErrorField)                  \
    row(resultStatus) row(sendPrepare) row(sendQuery) row(sendQueryPrepared) row(serverVersion)   \
    row(setNoticeProcessor) row(setnonblocking) row(socket) row(status)
/* clang-format on */

#define LIBPQ_MEMBER(name) __typeof__(PQ##name) *(name);

/* pq.clear is PQclear, and so on. */
extern struct libpq {
    EACH_LIBPQ_FUNCTION(LIBPQ_MEMBER)
} pq;

/* Call it before any other thread uses `pq`. */
status libpq_load(problem *p);
