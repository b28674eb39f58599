#include "server/store/block_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config/folders.h"

#define MAX_BYTES_IN_MEMORY ((size_t)4 << 20)

/* They are in the order of z, in which a source visits them. */
typedef struct copied_block {
    block_key key;
    int32_t cells[32 * 32];
} copied_block;

static status visit_copies(const edit_source *self, block_range range, block_visitor *visitor,
                           void *context)
{
    const block_copy *copy = (const block_copy *)self;
    block_key first = range.first, last = range.last;
    size_t low = 0, high = copy->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (copy->blocks[middle].key.z < first.z)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t k = low; k < copy->count && copy->blocks[k].key.z <= last.z; k++) {
        block_key key = copy->blocks[k].key;
        if (key.target == first.target && key.lod == first.lod && key.x >= first.x &&
            key.x <= last.x && key.channel >= first.channel && key.channel <= last.channel)
            TRY(visitor(context, key, copy->blocks[k].cells));
    }
    return STATUS_OK;
}

static status count_block(void *bytes, block_key key, const void *cells)
{
    (void)key, (void)cells;
    *(size_t *)bytes += sizeof(copied_block);
    return STATUS_OK;
}

status block_copy_measure(const edit_source *from, block_range range, size_t *bytes)
{
    *bytes = 0;
    range.keys_only = true;
    return from->visit(from, range, count_block, bytes);
}

static status add_block(void *context, block_key key, const void *cells)
{
    block_copy *copy = context;
    copied_block *block = &copy->blocks[copy->count++];
    block->key = key;
    memcpy(block->cells, cells, sizeof block->cells);
    return STATUS_OK;
}

static status map_file(block_copy *copy, const char *folder, problem *p)
{
    file_path path = folder_file(folder, "region.XXXXXX");
    int file = mkostemp(path.text, O_CLOEXEC);
    int error = file < 0 ? errno : 0;
    void *bytes = MAP_FAILED;
    if (file >= 0) {
        unlink(path.text);
        error = posix_fallocate(file, 0, (off_t)copy->bytes);
        if (!error)
            bytes = mmap(NULL, copy->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
    }
    if (bytes == MAP_FAILED)
        return refuse(p, STATUS_BUSY, "the region's edits cannot be copied to the data folder: %s",
                      strerror(error ? error : ENOMEM));
    copy->blocks = bytes;
    copy->is_mapped = true;
    return STATUS_OK;
}

status block_copy_create(block_copy *out, const edit_source *from, block_range range,
                         const char *folder, problem *p)
{
    *out = (block_copy){{visit_copies, from->state}};
    TRY(block_copy_measure(from, range, &out->bytes));
    if (out->bytes == 0)
        return STATUS_OK;

    if (out->bytes > MAX_BYTES_IN_MEMORY)
        TRY(map_file(out, folder, p));
    else if (!(out->blocks = malloc(out->bytes)))
        return STATUS_NO_MEMORY;
    return from->visit(from, range, add_block, out);
}

void block_copy_release(block_copy *copy)
{
    if (copy->is_mapped)
        munmap(copy->blocks, copy->bytes);
    else
        free(copy->blocks);
    *copy = (block_copy){0};
}
