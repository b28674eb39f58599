/* core/base/status.h: how functions fail, and how they say why. */
#pragma once
#include <stddef.h>

typedef enum {
    STATUS_OK,
    STATUS_INVALID,
    STATUS_UNAUTHORIZED,
    STATUS_FORBIDDEN,
    STATUS_NOT_FOUND,
    STATUS_WRONG_METHOD,
    STATUS_CONFLICT,
    STATUS_GONE,
    STATUS_TOO_LARGE,
    STATUS_TOO_COSTLY,
    STATUS_TOO_MANY_VERTICES,
    STATUS_BROKEN, /* The request is fine, but a recipe that it names is not. */
    STATUS_RATE_LIMITED,
    STATUS_BUSY,
    STATUS_NO_MEMORY,
    STATUS_NO_SPACE,
    STATUS_FAILED,
    STATUS_OUTDATED,    /* The world got another recipe meanwhile, so begin again. */
    STATUS_WOULD_BLOCK, /* Not a fault: ask again on a thread that may wait. */
} status;

/* Returns from the calling function unless the call succeeds. For functions with nothing to free.
 */
#define TRY(call)                \
    do {                         \
        status tried_ = (call);  \
        if (tried_ != STATUS_OK) \
            return tried_;       \
    } while (0)

/* A sentence for the user. It may quote their input, so escape it wherever it is shown. */
typedef struct {
    char detail[640];
} problem;

/* Fills p and returns st, so that a refusal is one statement. */
__attribute__((format(printf, 3, 4))) status refuse(problem *p, status st, const char *format, ...);

#ifdef __clang_analyzer__ /* It sees one file at a time, and would think that a refusal may be OK. \
                           */
#define refuse(p, st, ...) (refuse(p, st, __VA_ARGS__), (st))
#endif

/* Puts "place: " before what p says. */
void problem_locate(problem *p, const char *place);
void problem_locate_item(problem *p, const char *list, size_t index);

/* What p says, or else what that status means. */
const char *problem_text(const problem *p, status st);
