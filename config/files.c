#include "config/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/schema/document.h"

#define READ_STEP ((size_t)1 << 16)

status file_refuse_unreadable(problem *p)
{
    switch (errno) {
    case EMFILE:
    case ENFILE:
        return refuse(p, STATUS_BUSY, "the server has too many files open; try again shortly");
    case ENOMEM:
        return STATUS_NO_MEMORY;
    case EIO:
    case ESTALE:
        return refuse(p, STATUS_FAILED, "a file cannot be read: %s", strerror(errno));
    default:
        return refuse(p, errno == ENOENT ? STATUS_NOT_FOUND : STATUS_INVALID, "cannot be read: %s",
                      strerror(errno));
    }
}

static status read_all(FILE *file, size_t max_size, buffer *out, struct stat *seen, problem *p)
{
    if (fstat(fileno(file), seen) != 0)
        return file_refuse_unreadable(p);

    while ((size_t)seen->st_size <= max_size && out->size <= max_size) {
        uint8_t *end = buffer_reserve(out, READ_STEP);
        if (!end)
            return STATUS_NO_MEMORY;
        out->size += fread(end, 1, READ_STEP, file);
        if (ferror(file))
            return file_refuse_unreadable(p);
        if (feof(file))
            return STATUS_OK;
    }
    return refuse(p, STATUS_INVALID, "is larger than the %zu MB that are allowed", max_size >> 20);
}

status file_read(const char *path, size_t max_size, buffer *out, struct stat *seen, problem *p)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return file_refuse_unreadable(p);
    status st = read_all(file, max_size, out, seen ? seen : &(struct stat){0}, p);
    fclose(file);
    return st;
}

status file_read_json(const char *path, size_t max_size, json_t **out, struct stat *seen,
                      problem *p)
{
    buffer text = {0};
    status st = file_read(path, max_size, &text, seen, p);
    if (st == STATUS_OK)
        st = document_parse(text.bytes, text.size, out, p);
    buffer_release(&text);
    return st;
}

size_t text_trim(const char **text, size_t size)
{
    if (size >= 3 && memcmp(*text, "\xef\xbb\xbf", 3) == 0)
        *text += 3, size -= 3;
    while (size && isspace((unsigned char)(*text)[size - 1]))
        size--;
    while (size && isspace((unsigned char)**text))
        ++*text, size--;
    return size;
}
