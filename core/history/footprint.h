/* core/history/footprint.h: what one batch read and changed in one sector of the world.
 *
 * Footprints tell which batches lie near each other, and hold what each added to the blocks, so
 * that it can be taken off again. Their bytes are part of the format of saved worlds. */
#pragma once
#include "core/brushes/brush.h"

/* A square of lod 0, at every height: 32 samples of the ground, or 256 of its objects. */
typedef struct {
    int64_t is_of_objects, x, z;
} sector;

typedef struct {
    sector sector;
    int64_t revision;
    const uint8_t *bytes;
    size_t size; /* 0 says that the batch has none there any more. */
} footprint;

sector sector_of(block_key key);
int sector_compare(const sector *a, const sector *b);
uint64_t sector_hash(sector s);

/* Appends a batch's footprints to a buffer of them, in the order of their sectors. Their bytes are
 * in `memory`. A batch that was skipped has read, but has changed nothing. */
status footprints_make(const batch_result *batch, int64_t revision, bool is_skipped, pool *memory,
                       buffer *out);

/* False if it is too short to hold its header. Check that before calling those below. */
bool footprint_is_sound(const footprint *f);

/* The samples that it read or changed. A box with no layers if it has no bytes. */
box footprint_samples(const footprint *f);

bool footprint_is_skipped(const footprint *f);
/* Whether they hold the same differences, whatever they read. */
bool footprints_change_alike(const footprint *a, const footprint *b);

/* Adds the batch's differences to the draft's blocks, or for a sign of -1 subtracts them. */
status footprint_apply(const footprint *f, int sign, draft *d);
