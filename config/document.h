/* config/document.h: files, and JSON as people save it. */
#pragma once
#include <jansson.h>
#include <sys/stat.h>

#include "core/base/buffer.h"

/* Reads a whole file of at most max_size bytes. `seen`, if given, describes the file as it was
 * before the first byte was read. STATUS_NOT_FOUND if there is none. */
status document_read_file(const char *path, size_t max_size, buffer *out, struct stat *seen,
                          problem *p);

/* Allows a byte-order mark, and refuses a key that is given twice. */
status document_parse(const uint8_t *bytes, size_t size, json_t **out, problem *p);

/* Both of those. */
status document_load(const char *path, size_t max_size, json_t **out, struct stat *seen,
                     problem *p);
