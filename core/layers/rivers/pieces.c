#include "core/layers/rivers/pieces.h"

void pieces_add(piece_list *list, water_piece piece, const river_vertex *vertices)
{
    piece.first = (uint32_t)BUFFER_COUNT(&list->vertices, river_vertex);
    for (const river_vertex *v = vertices; v < vertices + piece.count; v++) {
        float away_m = fmaxf(fabsf(v->x - vertices->x), fabsf(v->z - vertices->z));
        piece.extent_m = fmaxf(piece.extent_m, away_m + v->radius);
    }
    buffer_append(&list->vertices, vertices, piece.count * sizeof *vertices);
    buffer_append(&list->pieces, &piece, sizeof piece);
}

static int block_of(const river_map *map, const water_piece *piece)
{
    const river_vertex *v = &map->vertices[piece->first];
    return block_along(map, 1, v->z) * map->blocks[0] + block_along(map, 0, v->x);
}

/* A counting sort. */
status pieces_index(const piece_list *list, river_map *map, pool *memory)
{
    TRY(buffer_status(&list->vertices));
    TRY(buffer_status(&list->pieces));
    const water_piece *pieces = (const water_piece *)list->pieces.bytes;
    size_t count = BUFFER_COUNT(&list->pieces, water_piece);
    size_t blocks = (size_t)map->blocks[0] * (size_t)map->blocks[1];

    map->vertices = pool_copy(memory, list->vertices.bytes, list->vertices.size);
    map->pieces = pool_alloc(memory, list->pieces.size);
    map->block_start = pool_alloc(memory, (blocks + 1) * sizeof *map->block_start);
    if (!map->vertices || !map->pieces || !map->block_start)
        return STATUS_NO_MEMORY;

    for (size_t k = 0; k < count; k++) {
        const river_vertex *last = &map->vertices[pieces[k].first + pieces[k].count - 1];
        map->block_start[block_of(map, &pieces[k])]++;
        map->longest_extent_m = MAX(map->longest_extent_m, pieces[k].extent_m);
        if (pieces[k].end != WATER_LAKE)
            map->widest_river_m = MAX(map->widest_river_m, last->radius);
    }
    for (size_t block = 0; block < blocks; block++)
        map->block_start[block + 1] += map->block_start[block];
    while (count--)
        map->pieces[--map->block_start[block_of(map, &pieces[count])]] = pieces[count];
    return STATUS_OK;
}

void pieces_release(piece_list *list)
{
    buffer_release(&list->vertices);
    buffer_release(&list->pieces);
}
