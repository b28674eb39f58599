/* config/document.h: files, and JSON as people save it. */
#pragma once
#include <jansson.h>
#include <sys/stat.h>

#include "core/base/buffer.h"

/* Words errno. STATUS_INVALID and STATUS_NOT_FOUND are the file's fault, and any other status is
 * the machine's, such as STATUS_BUSY when file descriptors have run out. */
status document_refuse_unreadable(problem *p);

/* Reads a whole file of at most max_size bytes. `seen`, if given, describes the file as it was
 * before the first byte was read. STATUS_NOT_FOUND if there is none. */
status document_read_file(const char *path, size_t max_size, buffer *out, struct stat *seen,
                          problem *p);

/* Allows a byte-order mark, and refuses a key that is given twice. A refusal names the usual
 * mistakes, such as a comment, with their cure. */
status document_parse(const uint8_t *bytes, size_t size, json_t **out, problem *p);

/* Both of those. */
status document_load(const char *path, size_t max_size, json_t **out, struct stat *seen,
                     problem *p);
