/* config/files.h: whole files, read into memory. */
#pragma once
#include <jansson.h>
#include <sys/stat.h>

#include "core/base/buffer.h"

/* Turns errno into a status and a message. STATUS_INVALID and STATUS_NOT_FOUND are the file's
 * fault. Any other status is the machine's, such as STATUS_BUSY when descriptors have run out. */
status file_refuse_unreadable(problem *p);

/* Reads a whole file of at most max_size bytes. `seen`, if given, describes the file as it was
 * before the first byte was read. STATUS_NOT_FOUND if there is none. */
status file_read(const char *path, size_t max_size, buffer *out, struct stat *seen, problem *p);

/* Reads a file, and parses it as a document. */
status file_read_json(const char *path, size_t max_size, json_t **out, struct stat *seen,
                      problem *p);

/* Takes off the byte-order mark and the line's end that editors add. Returns the new size. */
size_t text_trim(const char **text, size_t size);
